/** An extension that gives VS Code a language model, which answers as `model-command.ts` does. */

import * as vscode from "vscode";

import { replyTo } from "./reader.ts";

interface Message {
  content: { value?: string }[];
}

/** This part of the API is newer than the release that our extension is typed against. */
const lm = vscode.lm as unknown as {
  registerLanguageModelChatProvider(vendor: string, provider: object): vscode.Disposable;
};

export function activate(): void {
  const model = { id: "reader", name: "Test Reader", family: "test", version: "1" };
  lm.registerLanguageModelChatProvider("test-vendor", {
    provideLanguageModelChatInformation: () => [
      { ...model, maxInputTokens: 100_000, maxOutputTokens: 10_000, capabilities: {} },
    ],
    provideLanguageModelChatResponse(
      _model: unknown,
      messages: Message[],
      _options: unknown,
      progress: vscode.Progress<unknown>,
    ) {
      const prompt = messages.flatMap(({ content }) => content.map(({ value }) => value)).join("");
      const { LanguageModelTextPart } = vscode as unknown as Record<
        string,
        new (text: string) => object
      >;
      progress.report(new LanguageModelTextPart!(replyTo(prompt, () => "sql-tuning", [])));
      return Promise.resolve();
    },
    provideTokenCount: () => Promise.resolve(1),
  });
}
