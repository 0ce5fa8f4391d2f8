/** The dialog that shows one pair, or one skill. */

import type { Conflict, Severity } from "./data.ts";
import { type Child, button, el, fill, prose, set } from "./dom.ts";
import { type Pair, type Skill, find } from "./library.ts";
import { changed, shared } from "./marks.ts";

export const dialog = set(document.createElement("dialog"), { "aria-labelledby": "dialog-title" });

// The backdrop is the only part of the dialog that its content doesn't cover.
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

function open(title: Child, ...body: Child[]): void {
  const close = button("close", () => dialog.close(), "Close");
  const heading = set(el("h2", title), { id: "dialog-title" });
  fill(dialog, el("div.sheet", el("header", heading, close), body));
  if (!dialog.open) dialog.showModal();
  close.focus();
}

export function score(pair: Pair): HTMLElement {
  return el(`span.score.${pair.band}`, pair.overlap);
}

export function severity(level: Severity): HTMLElement {
  const tone = { critical: "critical", high: "fail", medium: "warn", low: "quiet" }[level];
  return el(`span.tag.${tone}`, level);
}

export function skillLink(skill: Skill): HTMLElement {
  return set(
    button("link", () => openSkill(skill), skill.name),
    { title: skill.path },
  );
}

export function pairLink(pair: Pair): HTMLElement {
  return button("link", () => openPair(pair), pair.a.name, el("span.and", " and "), pair.b.name);
}

export function openPair(pair: Pair): void {
  const { a, b, conflict } = pair;
  const side = (skill: Skill, other: Skill) =>
    el(
      "div.side",
      el("h3", skillLink(skill)),
      el("p.path", skill.path),
      el("p.text", shared(skill, other)),
    );
  open(
    [a.name, el("span.and", " and "), b.name],
    el(
      "p.facts",
      el("span", "Overlap ", score(pair), ` ${pair.band}`),
      conflict && facts(conflict),
    ),
    el("div.sides", side(a, b), side(b, a)),
    el("p.key", el("mark", "shared words"), " ", el("mark.trigger", "shared trigger")),
    conflict && verdict(pair, conflict),
    conflict?.resolution ? fix(pair, conflict) : untried(pair),
  );
}

function facts(conflict: Conflict): Child {
  const parts = Object.entries(conflict.collision_parts).map(
    ([name, it]) => `${name} ${it.toFixed(2)}`,
  );
  return [
    conflict.class && el("span.tag.quiet", conflict.class),
    el(
      "span",
      `Collision ${conflict.collision.toFixed(2)}, ${conflict.collision_band} (${parts.join(", ")})`,
    ),
    conflict.needs_both_plugins && el("span", "It takes both plugins installed"),
  ];
}

function verdict(pair: Pair, { advice, resolution }: Conflict): Child {
  const ambiguous = resolution?.ambiguous;
  const chance = (skill: Skill, at: 0 | 1) =>
    `${skill.name} ${Math.round((ambiguous?.probabilities[at] ?? 0) * 100)}%`;
  const name = (path: string) => el("code", find(path)?.name ?? path);
  return [
    ambiguous && [
      el("h3", "The most ambiguous request"),
      el(
        "p",
        el("q", ambiguous.query),
        ` (${ambiguous.origin}): ${chance(pair.a, 0)}, ${chance(pair.b, 1)}.`,
      ),
    ],
    el("h3", `Advice: ${advice.action} `, el("span.and", `${advice.confidence} confidence`)),
    el(
      "p",
      prose(advice.reason),
      advice.merge && [" Move ", name(advice.merge.from), " into ", name(advice.merge.into), "."],
    ),
  ];
}

function fix(pair: Pair, { advice, resolution }: Conflict): Child {
  if (!resolution) return null;
  const after = resolution.overlap_after;
  const title = advice.merge && resolution.strategy !== "merge" ? "Or keep both" : "The fix";
  const side = (skill: Skill) => {
    const change = resolution.changes.find((change) => change.path === skill.path);
    return el(
      "div.side",
      el("h3", skill.name),
      change ? el("p.text", changed(change)) : el("p.empty", "No change."),
    );
  };
  return [
    el("h3", `${title} `, after !== null && el("span.and", `overlap ${pair.overlap} → ${after}`)),
    el("p", prose(resolution.summary)),
    resolution.changes.length > 0 && el("div.sides", side(pair.a), side(pair.b)),
  ];
}

function untried({ a, b }: Pair): Child {
  const word = (text: string) =>
    /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  const hasFiles = [a, b].every((skill) => /skill\.md$/i.test(skill.path));
  return [
    el("h3", "The fix"),
    el(
      "p",
      prose("New wording is tried for the worst pairs only; `--top` sets how many."),
      hasFiles && " For this one, run:",
    ),
    hasFiles && el("pre", `skill-analyzer compare ${word(a.path)} ${word(b.path)}`),
  ];
}

function openSkill(skill: Skill): void {
  const findings = skill.findings.map(([level, rule, message]) =>
    el("li", severity(level), el("span", el("b", rule), " ", prose(message))),
  );
  const rivals = [...skill.pairs.values()]
    .slice(0, 20)
    .map((pair) => el("li", score(pair), pairLink(pair)));
  open(
    skill.name,
    el(
      "p.facts",
      el("span", skill.health === null ? "Not reported on" : `Health ${skill.health} of 100`),
      el("span.path", skill.path),
    ),
    el("div.side", el("p.text", skill.listing || "It has no description.")),
    findings.length > 0 && [el("h3", "Findings"), el("ul.rows", findings)],
    rivals.length > 0 && [el("h3", "Rivals"), el("ul.rows", rivals)],
  );
}
