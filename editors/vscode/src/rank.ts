/** The "Which skill wins?" box. */

import * as vscode from "vscode";

import { hasModel, pickModel } from "./models.ts";
import type { RankedSkill, Ranking } from "./protocol.ts";
import type { Server } from "./server.ts";
import { messageOf, plain } from "./text.ts";

const TITLE = "Which skill wins?";
const ROWS = 10;
/** The probability from which a skill is predicted to fire. */
const FIRES = 0.5;

const SHOULD_TRIGGER: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("beaker"),
  tooltip: "Save as a test: this skill should trigger",
};
const SHOULD_NOT_TRIGGER: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("circle-slash"),
  tooltip: "Save as a test: this skill should not trigger",
};

const ASK_MODEL: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("sparkle"),
  tooltip: "Ask a real model",
};

interface Row extends vscode.QuickPickItem {
  skill: RankedSkill;
  query: string;
}

/** The box opens on its last request, so that an edit can be tried against it at once. */
let lastQuery = "";

export async function whichSkillWins(server: Server): Promise<void> {
  await server.running();
  const box = vscode.window.createQuickPick<Row>();
  box.title = TITLE;
  box.placeholder = "Type a request, as a user would";
  box.value = lastQuery;
  box.buttons = [ASK_MODEL];
  // Not in the typings. Without it, a skill whose name matches the text is moved to the top.
  Object.assign(box, { sortByLabel: false });

  let open = true;
  /** One request at a time; text typed meanwhile is ranked when the answer is in. */
  const refresh = async () => {
    lastQuery = box.value;
    if (box.busy) return;
    box.busy = true;
    let query;
    do {
      query = box.value.trim();
      const { title, rows } = await rank(server, "skill-analyzer.rank", query);
      if (!open) return;
      box.title = title;
      box.items = rows;
    } while (query !== box.value.trim());
    box.busy = false;
  };

  box.onDidChangeValue(refresh);
  box.onDidTriggerButton(async () => {
    // Choosing a model takes the place of this box, which then opens again.
    if (!hasModel()) return void ((await pickModel()) && (await whichSkillWins(server)));
    const query = box.value.trim();
    box.title = `${TITLE} Asking the model…`;
    const { title, rows } = await rank(server, "skill-analyzer.ask", query);
    if (!open || query !== box.value.trim()) return;
    box.title = title;
    box.items = rows;
  });
  box.onDidAccept(async () => {
    const [row] = box.selectedItems;
    if (!row?.skill.uri) return;
    box.hide();
    const selection = new vscode.Range(row.skill.line, 0, row.skill.line, 0);
    await vscode.window.showTextDocument(vscode.Uri.parse(row.skill.uri), { selection });
  });
  box.onDidTriggerItemButton(({ item, button }) => save(server, item, button === SHOULD_TRIGGER));
  box.onDidHide(() => {
    open = false;
    box.dispose();
  });
  box.show();
  await refresh();
}

async function rank(
  server: Server,
  command: "skill-analyzer.rank" | "skill-analyzer.ask",
  query: string,
): Promise<{ title: string; rows: Row[] }> {
  if (query === "") return { title: TITLE, rows: [] };
  try {
    const result = await server.execute(command, query, ROWS);
    const rows = result.ranking.map((skill) => rowOf(skill, query));
    return { title: `${TITLE} ${verdict(result)}`, rows };
  } catch (error) {
    return { title: `${TITLE} ${plain(messageOf(error))}`, rows: [] };
  }
}

function verdict({ semantic, ranking: [best] }: Ranking): string {
  if (!best) return "There are no skills here.";
  const winner = best.probability >= FIRES ? plain(best.name) : "none";
  if (best.evidence !== "predicted") return `As ${best.evidence}: ${winner}`;
  return `Predicted: ${winner}${semantic ? "" : " (from words alone, without the model)"}`;
}

function rowOf(skill: RankedSkill, query: string): Row {
  const caveat = skill.reliable ? "" : "Unreliable: the request is in another language. ";
  const chance = skill.evidence === "predicted" ? `${Math.round(skill.probability * 100)}%  ` : "";
  return {
    skill,
    query,
    iconPath: new vscode.ThemeIcon(skill.probability >= FIRES ? "pass-filled" : "circle-large"),
    label: chance + plain(skill.name),
    description: plain(skill.path),
    detail: plain(caveat + (skill.why || (skill.description ?? ""))),
    alwaysShow: true,
    buttons: skill.kind === "skill" ? [SHOULD_TRIGGER, SHOULD_NOT_TRIGGER] : [],
  };
}

async function save(server: Server, { skill, query }: Row, shouldTrigger: boolean): Promise<void> {
  if (!skill.uri) return;
  try {
    const saved = await server.execute("skill-analyzer.saveTest", skill.uri, query, shouldTrigger);
    if (await vscode.window.showInformationMessage(plain(saved.message), "Open Tests")) {
      await vscode.window.showTextDocument(vscode.Uri.parse(saved.uri));
    }
  } catch (error) {
    void vscode.window.showErrorMessage(`The test was not saved: ${plain(messageOf(error))}`);
  }
}
