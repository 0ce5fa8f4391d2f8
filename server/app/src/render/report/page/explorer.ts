/** The sections that the search and the filters narrow. */

import type { Cluster } from "./data.ts";
import { clash, failureTag, failureText, pairLink, score, severity, skillLink } from "./details.ts";
import {
  type Child,
  bar,
  button,
  count,
  el,
  fill,
  paged,
  prose,
  section,
  set,
  table,
} from "./dom.ts";
import { filterBar } from "./filters.ts";
import { heatmap } from "./heatmap.ts";
import { type Pair, adviceName, findAll, hasWording, report, rows } from "./library.ts";
import { type Found, search } from "./search.ts";
import { FILTERS, type View, go, view, watch } from "./view.ts";

/** How many skills one row or card names. */
const NAMED = 12;

const results = set(el("div"), { id: "results" });

export function explorer(): HTMLElement {
  const status = set(el("span.status"), { role: "status" });
  const whole = set(el("div", filterBar(status), results), { id: "explorer" });
  let drawn: string | undefined;
  watch(() => {
    // Opening a pair redraws nothing, so the focus and the open rows are there on return.
    const filters = JSON.stringify(FILTERS.map((key) => view[key] ?? ""));
    if (filters === drawn) return;
    drawn = filters;
    const found = search(view);
    const own = [...found.ranks.keys()].filter((skill) => skill.health !== null);
    fill(status, `${count(own.length, "skill")}, ${count(found.pairs.length, "pair")}`);
    fill(results, sections(found));
    if (whole.getBoundingClientRect().top < 0) whole.scrollIntoView();
  });
  return whole;
}

/** Narrows the page to one skill's rivals, or to one cluster. */
function narrow(to: View): void {
  go({ search: "", rivals: "", cluster: "", page: "", section: "", ...to });
  results.parentElement?.scrollIntoView();
  document.querySelector<HTMLElement>(".chip")?.focus({ preventScroll: true });
}

function sections(found: Found): Child {
  const paired = new Set(found.pairs.flatMap((pair) => [pair.a, pair.b]));
  // A search's best matches and their rivals come first. Otherwise the rows go cluster by cluster.
  const ordered = view.search ? [...paired] : rows.filter((skill) => paired.has(skill));
  const duplicates = report.duplicate_triggers.filter((it) => isShown(it.skills, found));
  return [
    view.search && skillList(found, "The best match first.", 5),
    section(
      "heatmap",
      "Heatmap",
      "How likely a request is to fit both skills, from 0 to 100. It is predicted, unless marked as judged. Open a cell to see why.",
      heatmap(ordered, found.pairs, (skill) => narrow({ rivals: skill.path })),
    ),
    section(
      "conflicts",
      "Conflicts",
      null,
      table(["Overlap", "Pair", "Evidence", "Advice"], found.pairs, conflictRow),
    ),
    tests(found),
    section(
      "clusters",
      "Clusters",
      "Skills that are connected by failing pairs, and the words they fight over.",
      clusters(found),
    ),
    section(
      "duplicates",
      "Duplicate triggers",
      null,
      table(["Severity", "Phrase", "Claimed by"], duplicates, (it) => [
        severity(it.severity),
        el("q", it.phrase),
        links(it.skills),
      ]),
    ),
    !view.search && skillList(found, "The least healthy first.", 10),
  ];
}

/** Whether a group has a matching skill, and holds a whole pair where a filter asks for one. */
function isShown(paths: string[], found: Found): boolean {
  const group = new Set(findAll(paths));
  if (found.needsPair) return found.pairs.some((pair) => group.has(pair.a) && group.has(pair.b));
  return [...group].some((skill) => found.ranks.has(skill));
}

function skillList({ ranks }: Found, lead: string, first: number): Child {
  const scored = [...ranks.keys()].filter((skill) => skill.health !== null);
  scored.sort((x, y) => ranks.get(x)! - ranks.get(y)! || x.health! - y.health!);
  const list = table(
    ["Health", "Skill", "Findings"],
    scored,
    (skill) => [
      el("span.meter", el("b", skill.health), bar(skill.health! / 100)),
      skillLink(skill),
      el("span.muted", [...new Set(skill.findings.map(([, rule]) => rule))].join(", ")),
    ],
    first,
  );
  return section("skills", "Skills", lead, list);
}

function conflictRow(pair: Pair): Child[] {
  const { conflict } = pair;
  return [
    score(pair),
    [pairLink(pair), conflict && el("p.reason", clash(conflict))],
    el("span.muted", pair.evidence),
    conflict && [
      adviceName(conflict.advice.action),
      hasWording(pair) && el("span.muted", ", with wording"),
    ],
  ];
}

function tests({ ranks }: Found): Child {
  if (report.verified.tests === 0) return null;
  const paths = new Set([...ranks.keys()].map((skill) => skill.path));
  const failures = report.failures.filter((failure) => paths.has(failure.path));
  const list = (shown: typeof failures) =>
    table(["Result", "Skill", "Test"], shown, (failure) => [
      failureTag(failure),
      links([failure.path]),
      failureText(failure),
    ]);
  const hints = failures.filter((failure) => !failure.verified);
  const verified = failures.filter((failure) => failure.verified);
  return section(
    "tests",
    "Trigger tests that fail",
    null,
    verified.length > 0 ? list(verified) : el("p.empty", "None is known to fail."),
    hints.length > 0 &&
      el(
        "details",
        el("summary", count(hints.length, "unverified hint")),
        el(
          "p.lead",
          prose(
            "These are only predicted to fail, and most such tests pass with a real model. Run `skill-analyzer verify` before you change anything for them.",
          ),
        ),
        list(hints),
      ),
  );
}

function clusters(found: Found): Child {
  const numbered = report.clusters.map((cluster, at) => ({ ...cluster, number: at + 1 }));
  const shown = numbered.filter((cluster) => isShown(cluster.skills, found));
  if (shown.length === 0) return el("p.empty", "None.");
  const cards = el("div.cards");
  return [cards, paged(cards, shown, 6, clusterCard)];
}

function clusterCard({
  number,
  skills,
  keywords,
  worst_overlap,
}: Cluster & { number: number }): Child {
  return el(
    "div.card.cluster",
    el(
      "h3",
      button("link", () => narrow({ cluster: `${number}` }), `Cluster ${number}`),
      el("span.and", ` ${count(skills.length, "skill")}, overlap up to ${worst_overlap}`),
    ),
    el(
      "p",
      keywords.map((word) => [el("mark", word), " "]),
    ),
    el("p", links(skills)),
  );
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
