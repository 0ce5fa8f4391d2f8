/** Where the extension steps between the server and VS Code. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

type WindowMiddleware = NonNullable<Middleware["window"]>;

/** A file that is shown without the focus, such as the other half of a fix, opens beside this one. */
export const showBeside: WindowMiddleware["showDocument"] = async (params, token, next) => {
  if (params.takeFocus !== false) {
    const result = await next(params, token);
    return result instanceof Error ? { success: false } : result;
  }
  const uri = vscode.Uri.parse(params.uri);
  const { line = 0, character = 0 } = params.selection?.start ?? {};
  const shown = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
  await vscode.window.showTextDocument(uri, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
    selection: new vscode.Range(line, character, line, character),
    preserveFocus: true,
    preview: false,
  });
  return { success: true };
};

/** True while VS Code's other providers are asked, which asks this one again. */
let isAskingOthers = false;

/** VS Code completes some frontmatter fields itself, so those are left out of the server's list. */
export const completeOnce: Middleware["provideCompletionItem"] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  if (isAskingOthers) return [];
  const own = await next(document, position, context, token);
  if (!Array.isArray(own) || own[0]?.kind !== vscode.CompletionItemKind.Field) return own;
  isAskingOthers = true;
  try {
    const others = await vscode.commands.executeCommand<vscode.CompletionList>(
      "vscode.executeCompletionItemProvider",
      document.uri,
      position,
    );
    const fields = others.items.filter(({ kind }) => kind === vscode.CompletionItemKind.Property);
    return own.filter((item) => !fields.some((field) => labelOf(field) === labelOf(item)));
  } finally {
    isAskingOthers = false;
  }
};

function labelOf({ label }: vscode.CompletionItem): string {
  return typeof label === "string" ? label : label.label;
}
