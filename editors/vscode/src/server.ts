/** The server's life: finding it, starting it, and telling it the settings. */

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";

import { identify, locateServer } from "./locate.ts";
import { completeOnce, showBeside } from "./middleware.ts";
import { askModel, chooseModel } from "./models.ts";
import {
  ASK_MODEL,
  CHOOSE_MODEL,
  type Commands,
  STATUS_NOTIFICATION,
  type Status,
} from "./protocol.ts";
import { chosenServer, type Scopes, SECTION, serverSettings } from "./settings.ts";
import type { StatusItem } from "./status.ts";
import { messageOf, plain } from "./text.ts";

/** By name, not language: `SKILL.md` is `skill` in newer releases and `markdown` in older ones. */
export const SKILL_FILES = { scheme: "file", pattern: "**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]" };

/** Where trigger tests are kept. The server ignores a file that turns out to hold none. */
const TEST_FILES = [
  ...["evals/**/*", "skills/*/*", "skills/*/tests/*", "*trigger*", "*eval*", "promptfoo*"].map(
    (place) => `**/${place}.{json,jsonc,jsonl,yaml,yml,csv}`,
  ),
  "**/evals/**/prompt.md",
].map((pattern) => ({ scheme: "file", pattern }));

/** Commands and manifests. The server ignores a file that no host reads. */
const HOST_FILES = [
  "**/commands/**/*.md",
  "**/skills/*.md",
  "**/{plugin,marketplace,gemini-extension}.json",
].map((pattern) => ({ scheme: "file", pattern }));

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      skillAnalyzerStatus: true,
      skillAnalyzerMovesBuffers: true,
      skillAnalyzerModels: true,
      skillAnalyzerHoversDiagnostics: true,
    };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** Thrown at a command when there is no server. The user has already been told why. */
export class NoServer extends Error {}

export class Server {
  /** Set from the first start on. It resolves to nothing if that start failed. */
  private client: Promise<LanguageClient | undefined> | undefined;

  constructor(
    private readonly bundled: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

  /** Starts the server, unless that has been tried already. */
  start(): void {
    this.client ??= this.launch();
  }

  /** The client, started again if it has failed or crashed. */
  async running(): Promise<LanguageClient> {
    const current = await this.client;
    const client = current && current.state !== State.Stopped ? current : await this.restart();
    if (!client) throw new NoServer();
    return client;
  }

  restart(): Promise<LanguageClient | undefined> {
    return (this.client = this.stop().then(() => this.launch()));
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error) => this.log.warn(messageOf(error)));
  }

  /** Follows a change of settings or of trust. Only another program needs a restart. */
  async reconfigure(otherProgram: boolean): Promise<void> {
    if (!this.client) return;
    if (otherProgram) return void (await this.restart());
    const client = await this.client;
    if (!client?.isRunning()) return;
    const settings = { [SECTION]: serverSettings(scopes()) };
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  async execute<Id extends keyof Commands>(
    command: Id,
    ...args: Parameters<Commands[Id]>
  ): Promise<ReturnType<Commands[Id]>> {
    const client = await this.running();
    const params = { command, arguments: args };
    const result: unknown = await client.sendRequest(ExecuteCommandRequest.type, params);
    return result as ReturnType<Commands[Id]>;
  }

  private async launch(): Promise<LanguageClient | undefined> {
    this.status.starting();
    try {
      const command = locateServer(chosenServer(scopes()), process.env.PATH ?? "", this.bundled);
      this.log.info(`Starting ${await identify(command)} (${command})`);
      const client = this.createClient(command);
      await client.start();
      return client;
    } catch (error) {
      this.log.error(messageOf(error));
      this.status.stopped();
      void this.explain(messageOf(error));
      return undefined;
    }
  }

  private createClient(command: string): LanguageClient {
    const client = new LanguageClient(
      SECTION,
      "Skill Analyzer",
      { command, args: ["lsp"] },
      {
        documentSelector: [SKILL_FILES, ...TEST_FILES, ...HOST_FILES],
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({ "fold-hints": true, [SECTION]: serverSettings(scopes()) }),
        middleware: {
          provideCompletionItem: completeOnce,
          window: { showDocument: showBeside },
          workspace: { configuration: ({ items }) => items.map(() => serverSettings(scopes())) },
        },
      },
    );
    client.registerFeature(OWN_CAPABILITIES);
    client.onRequest(CHOOSE_MODEL, chooseModel);
    client.onRequest(ASK_MODEL, askModel);
    client.onNotification(STATUS_NOTIFICATION, (status: Status) => this.status.running(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.status.stopped();
    });
    return client;
  }

  private async explain(cause: string): Promise<void> {
    const message = `Skill Analyzer can't start. ${plain(cause)}`;
    const choice = await vscode.window.showErrorMessage(message, "Open Setting", "Show Log");
    if (choice === "Show Log") this.log.show();
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.server`);
    }
  }
}

function scopes(): Scopes {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  return {
    inspect: (key) => configuration.inspect(key),
    trusted: vscode.workspace.isTrusted,
    folder: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
  };
}
