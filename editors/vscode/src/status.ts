/** The status bar's item: the library's health and the model's state. */

import * as vscode from "vscode";

import type { Status } from "./protocol.ts";
import { count } from "./text.ts";

const MODEL: Record<Status["model"], { label: string; tooltip: string }> = {
  ready: { label: "", tooltip: "The model is ready." },
  loading: { label: " · loading model", tooltip: "Words are compared until the model has loaded." },
  off: { label: " · model off", tooltip: "The model is off, so only words are compared." },
  unavailable: {
    label: " · no model",
    tooltip: "The model is unavailable, so only words are compared.",
  },
};

const LINKS = {
  "skillAnalyzer.whichSkillWins": "Which skill wins?",
  "skillAnalyzer.showReport": "Report",
  "skillAnalyzer.showLog": "Log",
  "skillAnalyzer.restart": "Restart",
};

/** Work that ends sooner than this, as it does after each key press, shows no spinner. */
const SPINNER_DELAY_MS = 700;

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  private busySince: number | undefined;
  private spinner: NodeJS.Timeout | undefined;

  constructor() {
    this.item.name = "Skill Analyzer";
  }

  starting(): void {
    this.show("$(loading~spin) Skills", ["The server is starting."], "skillAnalyzer.showLog");
  }

  stopped(): void {
    this.show("$(error) Skills: stopped", ["The server is not running."], "skillAnalyzer.showLog");
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
  }

  running(status: Status): void {
    const { skills, health, model, modelError } = status;
    const label =
      count(skills, "skill") + (health === null ? "" : ` · health ${health}`) + MODEL[model].label;
    const findings = (["critical", "high", "medium", "low"] as const)
      .filter((severity) => status.findings[severity] > 0)
      .map((severity) => `${status.findings[severity]} ${severity}`);
    const paragraphs = [
      health === null ? "" : `Library health: ${health} of 100.`,
      `Findings: ${findings.join(", ") || "none"}.`,
      MODEL[model].tooltip,
      modelError ?? "",
    ];
    this.show(`$(pulse) ${label}`, paragraphs, "skillAnalyzer.showReport");

    this.busySince = status.idle ? undefined : (this.busySince ?? Date.now());
    if (this.busySince === undefined) return;
    const spin = () => (this.item.text = `$(loading~spin) ${label}`);
    const wait = this.busySince + SPINNER_DELAY_MS - Date.now();
    if (wait > 0) this.spinner = setTimeout(spin, wait);
    else spin();
  }

  dispose(): void {
    clearTimeout(this.spinner);
    this.item.dispose();
  }

  private show(text: string, paragraphs: string[], command: keyof typeof LINKS): void {
    clearTimeout(this.spinner);
    const tooltip = new vscode.MarkdownString();
    tooltip.isTrusted = { enabledCommands: Object.keys(LINKS) };
    for (const paragraph of paragraphs.filter(Boolean)) {
      tooltip.appendText(paragraph).appendMarkdown("\n\n");
    }
    const links = Object.entries(LINKS).map(([id, title]) => `[${title}](command:${id})`);
    this.item.tooltip = tooltip.appendMarkdown(links.join(" · "));
    this.item.text = text;
    this.item.command = command;
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}
