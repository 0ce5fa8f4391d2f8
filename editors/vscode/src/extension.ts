/** The entry point: wires commands and events to the server. */

import * as vscode from "vscode";

import { showListing } from "./listing.ts";
import { pickModel } from "./models.ts";
import { whichSkillWins } from "./rank.ts";
import { showReport } from "./report.ts";
import { NoServer, Server, SKILL_FILES } from "./server.ts";
import { SECTION } from "./settings.ts";
import { StatusItem } from "./status.ts";
import { messageOf, plain } from "./text.ts";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { workspace } = vscode;
  const log = vscode.window.createOutputChannel("Skill Analyzer", { log: true });
  const status = new StatusItem();
  const server = (active = new Server(context.asAbsolutePath("server"), log, status));

  // Any Markdown file activates the extension, but only a skill starts the server.
  const startIfSkill = (document: vscode.TextDocument) => {
    if (vscode.languages.match(SKILL_FILES, document)) server.start();
  };
  const startIfAnySkill = async () => {
    const found = await workspace.findFiles("**/SKILL.md", "**/node_modules/**", 1);
    if (found.length > 0) server.start();
  };

  context.subscriptions.push(
    log,
    status,
    command("whichSkillWins", () => whichSkillWins(server)),
    command("verify", () => server.execute("skill-analyzer.verify", openSkill())),
    command("rewriteSkill", () => server.execute("skill-analyzer.rewrite", openSkill())),
    command("draftSkillTests", () => server.execute("skill-analyzer.draftTests", openSkill())),
    command("auditSkill", () => server.execute("skill-analyzer.audit", openSkill())),
    command("reviewSkill", () => server.execute("skill-analyzer.review", openSkill())),
    command("rewriteSkillWithModel", () =>
      server.execute("skill-analyzer.rewriteWithModel", openSkill()),
    ),
    command("draftTestsSkillWithModel", () =>
      server.execute("skill-analyzer.draftTestsWithModel", openSkill()),
    ),
    command("reviewSkillWithModel", () =>
      server.execute("skill-analyzer.reviewWithModel", openSkill()),
    ),
    command("chooseModel", pickModel),
    command("showReport", () => showReport(server)),
    command("showListing", () => showListing(server)),
    command("restart", () => server.restart()),
    command("showLog", () => log.show()),
    workspace.onDidOpenTextDocument(startIfSkill),
    workspace.onDidChangeWorkspaceFolders(startIfAnySkill),
    workspace.onDidGrantWorkspaceTrust(() => server.reconfigure(true)),
    workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration(SECTION)) return;
      await server.reconfigure(change.affectsConfiguration(`${SECTION}.server.path`));
    }),
  );
  workspace.textDocuments.forEach(startIfSkill);
  void startIfAnySkill();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

/** The URI of the skill in the active editor. */
function openSkill(): string {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new Error("Open a SKILL.md first.");
  return document.uri.toString();
}

/** The ids differ from the server's `skill-analyzer.*`, which the client library registers. */
function command(name: string, run: () => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`skillAnalyzer.${name}`, async () => {
    try {
      await run();
    } catch (error) {
      if (error instanceof NoServer) return;
      void vscode.window.showErrorMessage(`Skill Analyzer: ${plain(messageOf(error))}`);
    }
  });
}
