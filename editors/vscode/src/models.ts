/** The real model that "Verify this skill" asks: one that the user names, or VS Code's own. */

import * as vscode from "vscode";

import type { ModelAnswer, ModelChoice, ModelQuestion } from "./protocol.ts";
import { SECTION } from "./settings.ts";
import { messageOf, plain } from "./text.ts";

const SETTING = "verify.with";

/** How the setting names one of VS Code's own models. */
const OWN = "editor:";

const JUSTIFICATION =
  "Skill Analyzer sends your skills' names, descriptions and trigger tests, to see which skill " +
  "a model picks.";

const CLIENTS = [
  { label: "Claude Code", name: "claude-code" },
  { label: "Codex", name: "codex" },
  { label: "Gemini CLI", name: "gemini-cli" },
];

/** Never a workspace's value: that would let a repository choose where its text goes. */
function personalSetting(): string | undefined {
  return vscode.workspace.getConfiguration(SECTION).inspect<string>(SETTING)?.globalValue;
}

export function hasModel(): boolean {
  return Boolean(personalSetting() || process.env.SKILL_ANALYZER_WITH);
}

/** The model in the user's own settings. With none there, they are asked. */
export async function chooseModel(): Promise<ModelChoice | null> {
  const name = personalSetting() || (await pickModel());
  if (!name) return null;
  if (!name.startsWith(OWN)) return { with: name };
  const id = name.slice(OWN.length);
  return { editor: { id, name: (await ownModel(id))?.name ?? id } };
}

/** Lets the user pick a model, and keeps it in their settings. */
export async function pickModel(): Promise<string | undefined> {
  const own = (await vscode.lm.selectChatModels()).map((model) => ({
    label: plain(model.name),
    description: `${plain(model.vendor)}, in VS Code`,
    name: `${OWN}${model.vendor}/${model.id}`,
  }));
  const clients = CLIENTS.map((client) => ({ ...client, description: "if it is installed" }));
  const picked = await vscode.window.showQuickPick([...own, ...clients], {
    title: "Which model verifies your skills?",
    placeHolder: "It receives the skills' names, descriptions and trigger tests",
    ignoreFocusOut: true,
  });
  if (!picked) return undefined;
  await vscode.workspace
    .getConfiguration(SECTION)
    .update(SETTING, picked.name, vscode.ConfigurationTarget.Global);
  return picked.name;
}

export async function askModel(question: ModelQuestion): Promise<ModelAnswer> {
  const model = await ownModel(question.id);
  if (!model) return { refused: 'VS Code has no such model now; run "Choose Model"' };
  const stop = new vscode.CancellationTokenSource();
  const timer = setTimeout(() => stop.cancel(), question.timeoutSeconds * 1000);
  const timedOut = { error: `no answer in ${question.timeoutSeconds} s` };
  try {
    const messages = [vscode.LanguageModelChatMessage.User(question.prompt)];
    const reply = await model.sendRequest(messages, { justification: JUSTIFICATION }, stop.token);
    let text = "";
    for await (const piece of reply.text) text += piece;
    return stop.token.isCancellationRequested ? timedOut : { text };
  } catch (error) {
    if (stop.token.isCancellationRequested) return timedOut;
    // No consent, no quota or no such model.
    const isFinal = error instanceof vscode.LanguageModelError && error.code !== "Unknown";
    return isFinal ? { refused: messageOf(error) } : { error: messageOf(error) };
  } finally {
    clearTimeout(timer);
    stop.dispose();
  }
}

/** `id` is `vendor/model`. */
async function ownModel(id: string): Promise<vscode.LanguageModelChat | undefined> {
  const [vendor, ...rest] = id.split("/");
  return (await vscode.lm.selectChatModels({ vendor, id: rest.join("/") }))[0];
}
