/** The search and filters, and the sections that they narrow. */

import { pairLink, score, severity, skillLink } from "./details.ts";
import { type Child, bar, button, count, el, fill, paged, section, set, table } from "./dom.ts";
import { heatmap } from "./heatmap.ts";
import { type Pair, type Skill, findAll, pairs, report, rows, skills } from "./library.ts";

/** How many skills one row or card names. */
const NAMED = 12;

/** The skills that a click narrowed the page to. */
interface Focus {
  label: string;
  skills: Set<Skill>;
}

export function explorer(): Child {
  const search = set(document.createElement("input"), {
    type: "search",
    placeholder: "Search names and descriptions",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
  });
  const [, warn, fail] = report.heatmap.bands;
  const floor = select("Overlap", [
    ["0", "Any overlap"],
    [`${warn}`, `Above ${warn}`],
    [`${fail}`, `Above ${fail}`],
  ]);
  const actions = ["MERGE", "ABSORB", "DISAMBIGUATE"].map((it): Option => [it, it]);
  const action = select("Advice", [["", "Any advice"], ...actions]);
  const plugins = [...new Set(skills.flatMap((skill) => skill.plugin ?? []))].sort();
  const plugin = select("Plugin", [["", "Any plugin"], ...plugins.map((it): Option => [it, it])]);
  const [chip, results] = [el("span"), el("div")];
  const status = set(el("span.status"), { role: "status" });
  const filters = set(
    el("div.filters", search, floor, action, plugins.length > 1 && plugin, chip, status),
    { role: "search" },
  );
  let focus: Focus | undefined;

  const narrow = (to?: Focus) => {
    focus = to;
    search.value = "";
    update();
    results.scrollIntoView();
    (chip.querySelector("button") ?? search).focus({ preventScroll: true });
  };
  const update = () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = new Set(
      skills.filter(
        (skill) =>
          (!focus || focus.skills.has(skill)) &&
          (!plugin.value || skill.plugin === plugin.value) &&
          terms.every((term) => skill.searched.includes(term)),
      ),
    );
    const shown = pairs.filter(
      (pair) =>
        (matching.has(pair.a) || matching.has(pair.b)) &&
        pair.overlap > Number(floor.value) &&
        (!action.value || pair.conflict?.advice.action === action.value),
    );
    fill(status, `${count(matching.size, "skill")}, ${count(shown.length, "pair")}`);
    fill(
      chip,
      focus &&
        set(
          button("chip", () => narrow(), `${focus.label} ✕`),
          { title: "Show all skills" },
        ),
    );
    fill(results, sections(matching, shown, narrow));
  };
  filters.addEventListener("input", update);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  update();
  return el("div", filters, set(results, { id: "results" }));
}

type Option = [value: string, label: string];

function select(label: string, options: Option[]): HTMLSelectElement {
  const element = set(document.createElement("select"), { "aria-label": label });
  return fill(
    element,
    options.map(([value, text]) => set(el("option", text), { value })),
  );
}

function sections(matching: Set<Skill>, shown: Pair[], narrow: (to: Focus) => void): Child {
  const paired = new Set(shown.flatMap((pair) => [pair.a, pair.b]));
  const matches = (found: { skills: string[] }) =>
    findAll(found.skills).some((it) => matching.has(it));
  const toSkill = (skill: Skill) =>
    narrow({ label: `Rivals of ${skill.name}`, skills: new Set([skill]) });
  const scored = [...matching].filter((skill) => skill.health !== null);
  return [
    section(
      "heatmap",
      "Heatmap",
      "How likely a request is to fit both skills, from 0 to 100. Open a cell to see why, and the fix.",
      heatmap(
        rows.filter((skill) => paired.has(skill)),
        shown,
        toSkill,
      ),
    ),
    section(
      "conflicts",
      "Conflicts",
      null,
      table(["Overlap", "Pair", "Advice", "Shared"], shown, conflictRow),
    ),
    section(
      "clusters",
      "Clusters",
      "Skills that are connected by failing pairs, and the words they fight over.",
      clusters(matches, narrow),
    ),
    section(
      "duplicates",
      "Duplicate triggers",
      null,
      table(
        ["Severity", "Phrase", "Claimed by"],
        report.duplicate_triggers.filter(matches),
        (found) => [severity(found.severity), el("q", found.phrase), links(found.skills)],
      ),
    ),
    section(
      "skills",
      "Skills",
      "The least healthy first.",
      table(
        ["Health", "Skill", "Findings"],
        scored.sort((x, y) => x.health! - y.health!),
        (skill) => [
          el("span.meter", el("b", skill.health), bar(skill.health! / 100)),
          skillLink(skill),
          el("span.muted", [...new Set(skill.findings.map(([, rule]) => rule))].join(", ")),
        ],
      ),
    ),
  ];
}

function conflictRow(pair: Pair): Child[] {
  const { advice, shared_triggers = [], shared_keywords = [] } = pair.conflict ?? {};
  const words = [...shared_triggers.map((it) => `“${it}”`), ...shared_keywords].slice(0, 4);
  return [
    score(pair),
    pairLink(pair),
    advice && el("span.advice", advice.action, el("span.muted", ` ${advice.confidence}`)),
    el("span.muted", words.join(", ")),
  ];
}

function clusters(
  matches: (found: { skills: string[] }) => boolean,
  narrow: (to: Focus) => void,
): Child {
  const numbered = report.clusters.map((cluster, at) => ({
    ...cluster,
    label: `Cluster ${at + 1}`,
  }));
  const found = numbered.filter(matches);
  if (found.length === 0) return el("p.empty", "None.");
  const cards = el("div.cards");
  const more = paged(cards, found, 6, ({ label, skills, keywords, worst_overlap }) =>
    el(
      "div.card.cluster",
      el(
        "h3",
        button("link", () => narrow({ label, skills: new Set(findAll(skills)) }), label),
        el("span.and", ` ${count(skills.length, "skill")}, overlap up to ${worst_overlap}`),
      ),
      el(
        "p",
        keywords.map((word) => [el("mark", word), " "]),
      ),
      el("p", links(skills)),
    ),
  );
  return [cards, more];
}

function links(paths: string[]): Child {
  const named = findAll(paths.slice(0, NAMED)).map((skill, at) => [
    at > 0 && ", ",
    skillLink(skill),
  ]);
  return [
    named,
    paths.length > NAMED && ` and ${(paths.length - NAMED).toLocaleString("en")} more`,
  ];
}
