/** Draws the report. `npm run build:page` compiles this into the script that the binary embeds. */

import { startDialog } from "./details.ts";
import { el } from "./dom.ts";
import { explorer } from "./explorer.ts";
import { report } from "./library.ts";
import { comparison, costs, summary, topEdits } from "./overview.ts";
import { themeSwitch } from "./theme.ts";
import { FILTERS, link, view } from "./view.ts";

const SECTIONS = [
  "edits",
  "heatmap",
  "conflicts",
  "tests",
  "clusters",
  "duplicates",
  "skills",
  "budgets",
];

function scrollTo(id: string): void {
  document.getElementById(id)?.scrollIntoView();
}

function sectionLink(id: string): HTMLElement {
  const element = link({ section: id }, id);
  element.addEventListener("click", () => scrollTo(id));
  return element;
}

function heading(): HTMLElement {
  const { name, commit } = report.library ?? {};
  document.title = name ? `${name}: skill report` : "Skill report";
  return el(
    "h1",
    name,
    el("span.and", " skill report", commit && [" at ", el("code", commit.slice(0, 10))]),
  );
}

function footer(): HTMLElement {
  const model = report.semantic ? "" : " Its predictions were made without the embedding model.";
  return el("footer", `Made by skill-analyzer.${model}`);
}

const main = el("main", summary(), comparison(), topEdits(), explorer(), costs());
const links = SECTIONS.filter((id) => main.querySelector(`#${id}`)).map(sectionLink);
document.body.append(el("header.top", heading(), el("nav", links), themeSwitch()), main, footer());
if (view.section) scrollTo(view.section);
else if (FILTERS.some((key) => view[key])) scrollTo("explorer");
startDialog();
