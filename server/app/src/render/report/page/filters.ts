/** The bar with the search and the filters. It only reads and changes the view. */

import { button, el, fill, set } from "./dom.ts";
import { adviceName, labelOf, pairs, report, skills } from "./library.ts";
import { type View, go, view, watch } from "./view.ts";

type Option = [value: string, label: string];

export function filterBar(status: HTMLElement): HTMLElement {
  const [, warn, fail] = report.heatmap.bands;
  const search = searchBox();
  const controls = [
    search,
    select(
      "above",
      "Overlap",
      [warn, fail].map((floor) => [`${floor}`, `Above ${floor}`]),
    ),
    choice(
      "advice",
      "Advice",
      pairs.flatMap((pair) => pair.conflict?.advice.action ?? []),
    ),
    choice(
      "evidence",
      "Evidence",
      pairs.map((pair) => pair.evidence),
    ),
    choice(
      "plugin",
      "Plugin",
      skills.flatMap((skill) => skill.plugin ?? []),
    ),
    chip(search),
  ];
  const bar = set(el("div.filters", controls, status), { role: "search" });
  // The bar can wrap, and what is scrolled to must stay clear of it.
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--filters", `${bar.offsetHeight}px`);
  }).observe(bar);
  return bar;
}

function searchBox(): HTMLInputElement {
  const input = set(document.createElement("input"), {
    type: "search",
    placeholder: "Search names and descriptions",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
  });
  // A run of keystrokes is one step for Back.
  let typed: View | undefined;
  input.addEventListener("input", () => {
    go({ search: input.value, page: "", section: "" }, typed === view ? "replace" : "push");
    typed = view;
  });
  watch(() => {
    if (input.value !== (view.search ?? "")) input.value = view.search ?? "";
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

function select(key: keyof View, label: string, options: Option[]): HTMLSelectElement {
  const all: Option[] = [["", `Any ${label.toLowerCase()}`], ...options];
  const element = fill(
    set(document.createElement("select"), { "aria-label": label }),
    all.map(([value, text]) => set(el("option", text), { value })),
  );
  element.addEventListener("input", () => go({ [key]: element.value, page: "", section: "" }));
  watch(() => (element.value = view[key] ?? ""));
  return element;
}

/** A filter on `values`. It is left out when there is nothing to choose between. */
function choice(key: keyof View, label: string, values: string[]): HTMLSelectElement | null {
  // A link from an earlier report may ask for a value that is gone, and must be undoable.
  const distinct = [...new Set(view[key] ? [...values, view[key]] : values)].sort();
  if (distinct.length < 2 && !view[key]) return null;
  return select(
    key,
    label,
    distinct.map((value) => [value, key === "advice" ? adviceName(value) : value]),
  );
}

/** Names the skill or cluster that a click narrowed the page to, and undoes that. */
function chip(next: HTMLElement): HTMLElement {
  const element = button("chip", () => {
    go({ rivals: "", cluster: "", page: "" });
    next.focus({ preventScroll: true });
  });
  watch(() => {
    element.hidden = !view.rivals && !view.cluster;
    fill(
      element,
      view.rivals ? `Rivals of ${labelOf(view.rivals)}` : `Cluster ${view.cluster}`,
      " ✕",
    );
  });
  return set(element, { title: "Show all skills" });
}
