/** Draws the report. `npm run build:page` compiles this into the script that the binary embeds. */

import { dialog } from "./details.ts";
import { button, el, set } from "./dom.ts";
import { explorer } from "./explorer.ts";
import { report } from "./library.ts";
import { comparison, costs, summary, topEdits } from "./overview.ts";

const SECTIONS = ["edits", "heatmap", "conflicts", "clusters", "duplicates", "skills", "budgets"];

function themeSwitch(): HTMLElement {
  const root = document.documentElement;
  // In a VS Code webview, the editor's theme counts and the system's does not.
  const editor = document.body.className;
  if (editor.includes("vscode-")) root.dataset.theme = editor.includes("light") ? "light" : "dark";
  const flip = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  };
  return button("plain", flip, "Light / dark");
}

const main = el("main", summary(), comparison(), topEdits(), explorer(), costs());
const links = SECTIONS.filter((id) => main.querySelector(`#${id}`)).map((id) =>
  set(el("a", id), { href: `#${id}` }),
);
const model = report.semantic ? "" : " These were made without the embedding model.";
document.body.append(
  el("header.top", el("h1", "Skill library report"), el("nav", links), themeSwitch()),
  main,
  el(
    "footer",
    `Made by skill-analyzer. Scores predict an agent’s choice; they don’t observe it.${model}`,
  ),
  dialog,
);
