/** The parts of the page that are about the whole library, and that no filter changes. */

import type { TopEdit, Totals } from "./data.ts";
import { openPair, severity } from "./details.ts";
import { type Child, bar, button, count, el, prose, section, table } from "./dom.ts";
import { find, findAll, report } from "./library.ts";
import { changed } from "./marks.ts";

const MEASURES: [string, (totals: Totals) => number][] = [
  ["Skills", (totals) => totals.skills],
  ["Failing pairs", (totals) => totals.pairs.fail + totals.pairs.critical],
  ["Clusters", (totals) => totals.clusters],
  ["Duplicate triggers", (totals) => totals.duplicate_triggers],
];

export function summary(): HTMLElement {
  const { health, totals, comparison } = report;
  const was = (before: string) => el("span.muted", ` was ${before}`);
  const tiles = MEASURES.map(([label, of]) =>
    el(
      "div.tile",
      el("span", label),
      el(
        "p",
        el("b", of(totals).toLocaleString("en")),
        comparison && was(`${of(comparison.totals_before)}`),
      ),
    ),
  );
  const findings = (["critical", "high", "medium", "low"] as const).map((level) =>
    el("span", el("b", totals.findings[level].toLocaleString("en")), " ", severity(level)),
  );
  return el(
    "div.card.summary",
    el(
      "div.tile.health",
      el("span", "Health"),
      el(
        "p",
        el("b", health.toFixed(1)),
        el("span.muted", " of 100"),
        comparison && [",", was(comparison.health_before.toFixed(1))],
      ),
      bar(health / 100),
    ),
    tiles,
    el(
      "p.findings",
      el("span.muted", "Findings"),
      findings,
      totals.files > totals.skills &&
        el("span.muted", `${count(totals.files, "file")}; copies count once`),
    ),
  );
}

export function topEdits(): Child {
  const last = report.top_edits.at(-1);
  if (!last) return null;
  const lead = `Each was tried after those above it. Together they would take health to ${last.health_after.toFixed(2)}.`;
  return section(
    "edits",
    "The edits that would raise health most",
    lead,
    el("ol.card.edits", report.top_edits.map(topEdit)),
  );
}

function topEdit(edit: TopEdit): HTMLElement {
  const [a, b] = findAll(edit.skills);
  const pair = b && a?.pairs.get(b);
  const { merge } = edit;
  const fewer = edit.findings_cleared > 0 && `${count(edit.findings_cleared, "finding")} fewer`;
  return el(
    "li",
    el(
      "div.gain",
      el("b", `+${edit.gain.toFixed(edit.gain < 0.1 ? 3 : 2)}`),
      el("span.muted", fewer),
    ),
    el(
      "div",
      el("h3", pair ? button("link", () => openPair(pair), edit.title) : prose(edit.title)),
      merge &&
        el(
          "p.muted",
          "Move what only ",
          el("code", merge.from),
          " says into ",
          el("code", merge.into),
          ", then delete it and point its hand-offs there.",
        ),
      edit.changes.map((change) =>
        el("p.change", el("code", change.path), " ", changed(change, true)),
      ),
    ),
  );
}

export function comparison(): Child {
  if (!report.comparison) return null;
  const name = (path: string) => find(path)?.name ?? path;
  const changes = table(["Before", "After", "Pair"], report.comparison.pairs, (pair) => [
    pair.before ?? "–",
    pair.after ?? "–",
    `${name(pair.a)} and ${name(pair.b)}`,
  ]);
  return section(
    "comparison",
    "Before and after",
    "The pairs whose overlap changed band.",
    changes,
  );
}

export function costs(): Child {
  const budgets = report.budgets.toSorted((x, y) => y.used / y.limit - x.used / x.limit);
  const most = report.rules[0]?.points ?? 1;
  return [
    report.rules.length > 0 &&
      section(
        "rules",
        "What costs health",
        prose("`skill-analyzer explain RULE` says why each matters."),
        table(["Points", "Rule", "Findings", "Skills"], report.rules, (rule) => [
          el("span.meter", el("b", rule.points.toLocaleString("en")), bar(rule.points / most)),
          rule.rule,
          rule.findings,
          rule.skills,
        ]),
      ),
    budgets.length > 0 &&
      section(
        "budgets",
        "Listing budget",
        "Past a host’s limit, some descriptions are cut or left out.",
        table(
          ["Used", "Host", "Installed together", "Skills", "Characters"],
          budgets,
          ({ used, limit, ...budget }) => [
            el(
              "span.meter",
              el("b", `${Math.round((used / limit) * 100)}%`),
              bar(used / limit, used > limit ? "fail" : "plain"),
              used > limit && "over",
            ),
            budget.host,
            prose(budget.set),
            budget.skills,
            `${used.toLocaleString("en")} of ${limit.toLocaleString("en")}`,
          ],
        ),
      ),
  ];
}
