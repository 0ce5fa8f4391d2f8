/** The library's report, in a webview. */

import * as vscode from "vscode";

import type { Server } from "./server.ts";

let panel: vscode.WebviewPanel | undefined;

/** Opens the report, or brings the open one up to date. */
export async function showReport(server: Server): Promise<void> {
  const { html } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Writing the skill report" },
    () => server.execute("skill-analyzer.report"),
  );
  if (!panel) {
    // The page carries its own script, style and content security policy, and needs no file.
    panel = vscode.window.createWebviewPanel(
      "skillAnalyzer.report",
      "Skill Report",
      vscode.ViewColumn.Active,
      {
        enableScripts: true,
        enableFindWidget: true,
        retainContextWhenHidden: true,
        localResourceRoots: [],
      },
    );
    panel.onDidDispose(() => (panel = undefined));
  }
  panel.webview.html = html;
  panel.reveal();
}
