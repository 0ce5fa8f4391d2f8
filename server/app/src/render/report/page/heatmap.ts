/** The heatmap. It is a table, shown a stretch of its diagonal at a time, so any size is quick. */

import { type Child, button, count, el, fill, set } from "./dom.ts";
import { type Pair, type Skill, hasWording, report } from "./library.ts";
import { go, view } from "./view.ts";

/** The most rows that are shown at once. */
const ROWS = 30;

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -ROWS],
  End: [0, ROWS],
};

/** `narrow` is called with a skill whose row is picked. */
export function heatmap(rows: Skill[], pairs: Pair[], narrow: (skill: Skill) => void): Child {
  if (rows.length === 0) return el("p.empty", "No pairs.");
  const pages = split(rows);
  const shown = new Set(pairs);
  const holder = el("div.scroll.heat-frame");
  const status = set(el("span"), { "aria-live": "polite" });
  const keys = el("div.legend");
  let at = pages[Number(view.page) - 1] ? Number(view.page) - 1 : 0;
  const turn = (by: number) => {
    at = (at + by + pages.length) % pages.length;
    if (by !== 0) go({ page: at > 0 ? `${at + 1}` : "" }, "replace");
    const page = pages[at] ?? [];
    const first = rows.indexOf(page[0]!) + 1;
    fill(
      status,
      `Skills ${first} to ${first + page.length - 1} of ${rows.length.toLocaleString("en")}`,
    );
    fill(holder, grid(page, shown, narrow));
    fill(keys, legend(holder));
  };
  turn(0);
  const pager =
    pages.length > 1 &&
    el(
      "div.pager",
      status,
      button("plain", () => turn(-1), "Previous"),
      button("plain", () => turn(1), "Next"),
    );
  return el("div.card", el("div.toolbar", keys, pager), holder);
}

/** Cuts between clusters where it can. */
function split(rows: Skill[]): Skill[][] {
  const pages: Skill[][] = [];
  for (let start = 0; start < rows.length;) {
    let end = Math.min(start + ROWS, rows.length);
    const cut = rows[end]?.cluster;
    if (cut && !view.search && rows[start]?.cluster !== cut)
      while (rows[end - 1]?.cluster === cut) end--;
    pages.push(rows.slice(start, end));
    start = end;
  }
  return pages;
}

/** The three bands, and whichever other marks `drawn` has. */
function legend(drawn: HTMLElement): Child {
  const [pass, warn, fail] = report.heatmap.bands;
  const key = (kind: string, label: string) => el("span", el(`i.swatch.${kind}`), label);
  const ifDrawn = (kind: string, label: string) =>
    drawn.querySelector(`.${kind}`) && key(kind, label);
  return [
    key("warn", `${pass + 1}–${warn} warn`),
    key("fail", `${warn + 1}–${fail} fail`),
    key("critical", `${fail + 1}–100 critical`),
    ifDrawn("judged", "judged"),
    ifDrawn("worded", "has new wording"),
    ifDrawn("filtered", "outside the filter"),
    ifDrawn("together", "one cluster"),
    drawn.querySelector(".elsewhere[title]") && el("span", "+N: rivals on other pages"),
  ];
}

function grid(page: Skill[], shown: Set<Pair>, narrow: (skill: Skill) => void): HTMLElement {
  const open = new Map<EventTarget, () => void>();
  const cell = (skill: Skill, other: Skill) => {
    const pair = skill.pairs.get(other);
    if (!pair) {
      const together = skill.cluster && skill.cluster === other.cluster;
      return el(skill === other ? "td.self" : together ? "td.together" : "td");
    }
    const label = `${skill.label} and ${other.label}: overlap ${pair.overlap}, ${pair.band}, ${pair.evidence}`;
    const element = set(el(`td.${pair.band}.${pair.evidence}`, pair.overlap), {
      title: label,
      "aria-label": label,
    });
    element.classList.toggle("worded", hasWording(pair));
    element.classList.toggle("filtered", !shown.has(pair));
    open.set(element, () => go({ a: pair.a.path, b: pair.b.path }));
    return element;
  };
  const row = (skill: Skill) => {
    const elsewhere = [...skill.pairs].filter(
      ([other, pair]) => shown.has(pair) && !page.includes(other),
    );
    const label = set(el("th", el("span", skill.label)), {
      scope: "row",
      title: `${skill.path}: show its rivals`,
    });
    open.set(label, () => narrow(skill));
    const rest = el("td.elsewhere", elsewhere.length > 0 && `+${elsewhere.length}`);
    if (elsewhere.length > 0) {
      set(rest, { title: `${count(elsewhere.length, "more rival")}: show them` });
      open.set(rest, () => narrow(skill));
    }
    return el(
      "tr",
      label,
      page.map((other) => cell(skill, other)),
      rest,
    );
  };
  const columns = page.map((skill) => set(el("th", el("span", skill.label)), { scope: "col" }));
  const body = el("tbody", page.map(row));
  const table = el("table.heat", el("thead", el("tr", el("td"), columns, el("td"))), body);

  const cells = [...body.children].map((line) => [...line.children] as HTMLElement[]);
  for (const each of cells.flat()) each.tabIndex = -1;
  // The grid is one stop for the Tab key; the arrow keys move inside it.
  let stop = body.querySelector<HTMLElement>("td[aria-label]") ?? cells[0]![0]!;
  stop.tabIndex = 0;
  body.addEventListener("focusin", ({ target }) => {
    stop.tabIndex = -1;
    stop = target as HTMLElement;
    stop.tabIndex = 0;
  });
  body.addEventListener("click", ({ target }) =>
    open.get((target as Element).closest("td, th")!)?.(),
  );
  body.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (move) {
      const y = cells.findIndex((line) => line.includes(stop));
      const line = cells[y + move[0]] ?? [];
      const x = (cells[y]?.indexOf(stop) ?? 0) + move[1];
      line[Math.max(0, Math.min(x, line.length - 1))]?.focus();
    } else if (event.key === "Enter" || event.key === " ") open.get(stop)?.();
    else return;
    event.preventDefault();
  });
  if (page.length <= ROWS / 2) table.classList.add("roomy");
  return set(table, { role: "grid", "aria-label": "Overlap of each pair of skills" });
}
