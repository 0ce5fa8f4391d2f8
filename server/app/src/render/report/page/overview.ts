/** The parts of the page that are about the whole library, and that no filter changes. */

import { fileChange } from "./change.ts";
import type { TopEdit, Totals } from "./data.ts";
import { pairLink, severity } from "./details.ts";
import { type Child, bar, count, el, prose, section, table } from "./dom.ts";
import { findAll, labelOf, report } from "./library.ts";
import { inEditor, link } from "./view.ts";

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
  const counts = { ...totals.findings, low: totals.findings.low - totals.hints };
  const findings = (["critical", "high", "medium", "low"] as const).map((level) =>
    el("span", el("b", counts[level].toLocaleString("en")), " ", severity(level)),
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
      totals.hints > 0 && el("span.muted", `and ${count(totals.hints, "hint")}`),
      totals.files > totals.skills &&
        el("span.muted", `${count(totals.files, "file")}; copies count once`),
    ),
    el("p.findings", el("span.muted", "Evidence"), evidence()),
  );
}

/** How much of the report rests on a real model's word. */
function evidence(): Child {
  const { pairs_confirmed, pairs_dismissed, tests, tests_judged, tests_observed } = report.verified;
  const failing = report.failures.filter((failure) => failure.verified).length;
  const hints = report.failures.length - failing;
  const pairs =
    pairs_confirmed + pairs_dismissed === 0
      ? "Every overlap is predicted; `skill-analyzer verify` asks a real model."
      : `A real model confirmed ${count(pairs_confirmed, "pair")} and dismissed ${pairs_dismissed}. Other overlaps are predicted.`;
  return [
    el("span", prose(pairs)),
    tests > 0 &&
      el(
        "span",
        `${count(tests, "trigger test")} (${tests_judged} judged, ${tests_observed} observed): `,
        `${failing} failing, and ${count(hints, "unverified hint")}.`,
      ),
  ];
}

export function topEdits(): Child {
  const last = report.top_edits.at(-1);
  if (!last) return null;
  const lead = `Each was tried after those above it. Together they are predicted to take health to ${last.health_after.toFixed(1)}. Paste each over the old field.`;
  return section(
    "edits",
    "The edits that would raise health most",
    lead,
    el("ol.card.edits", report.top_edits.map(topEdit)),
    !inEditor &&
      el(
        "p.after",
        prose(
          "Keep this file. After your edits, `skill-analyzer report --against THIS-FILE` shows what they changed.",
        ),
      ),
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
      el(
        "h3",
        pair
          ? pairLink(pair, prose(edit.title))
          : link({ skill: edit.skills[0] ?? "" }, prose(edit.title)),
      ),
      merge &&
        el(
          "p.muted",
          "Move what only ",
          el("code", merge.from),
          " says into ",
          el("code", merge.into),
          ", then delete it and point its hand-offs there.",
        ),
      edit.changes.map((change) => fileChange(change, true)),
    ),
  );
}

export function comparison(): Child {
  if (!report.comparison) return null;
  const changes = table(["Before", "After", "Pair"], report.comparison.pairs, (pair) => [
    pair.before ?? "–",
    pair.after ?? "–",
    `${labelOf(pair.a)} and ${labelOf(pair.b)}`,
  ]);
  return section(
    "comparison",
    "Before and after",
    "The pairs whose overlap changed band. A dash is a pair that passes, or isn’t there.",
    report.comparison.warnings.map((warning) => el("p.warning.warn", warning)),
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
