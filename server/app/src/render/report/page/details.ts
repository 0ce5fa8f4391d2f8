/** The dialog that shows one pair, or one skill. */

import { fileChange } from "./change.ts";
import type { Conflict, Failure, Severity } from "./data.ts";
import { type Child, button, copyButton, el, fill, prose, set } from "./dom.ts";
import { type Pair, type Skill, adviceName, find, isListed, labelOf, report } from "./library.ts";
import { shared } from "./marks.ts";
import { NO_DIALOG, go, inEditor, link, view, watch } from "./view.ts";

const dialog = set(document.createElement("dialog"), { "aria-labelledby": "dialog-title" });

/** Adds the dialog to the page. It is open whenever the view names a pair or a skill. */
export function startDialog(): void {
  document.body.append(dialog);
  // The backdrop is the only part of the dialog that its content doesn't cover.
  dialog.addEventListener("click", (event) => event.target === dialog && go(NO_DIALOG));
  dialog.addEventListener("cancel", () => go(NO_DIALOG));
  watch(() => {
    if (view.a && view.b) showPair(view.a, view.b);
    else if (view.skill) showSkill(view.skill);
    else dialog.close();
  });
}

function show(title: Child, ...body: Child[]): void {
  const close = button("plain", () => go(NO_DIALOG), "Close");
  const copy = !inEditor && copyButton("Copy link", () => location.href);
  const heading = set(el("h2", title), { id: "dialog-title" });
  fill(dialog, el("div.sheet", el("header", heading, el("div.actions", copy, close)), body));
  if (!dialog.open) dialog.showModal();
  close.focus();
}

export function score(pair: Pair): HTMLElement {
  return el(`span.score.${pair.band}.${pair.evidence}`, pair.overlap);
}

export function severity(level: Severity): HTMLElement {
  const tone = { critical: "critical", high: "fail", medium: "warn", low: "quiet" }[level];
  return el(`span.tag.${tone}`, level);
}

export function skillLink(skill: Skill): HTMLElement {
  return set(link({ skill: skill.path }, skill.label), { title: skill.path });
}

export function pairLink(pair: Pair, title: Child = pairTitle(pair)): HTMLElement {
  return link({ a: pair.a.path, b: pair.b.path }, title);
}

function pairTitle({ a, b }: Pair): Child {
  return [a.label, el("span.and", " and "), b.label];
}

/** The request that both claim, or the phrases that clash. */
export function clash({ request, phrases }: Conflict): Child {
  if (request) return ["Both claim ", el("q", request)];
  return phrases && [el("q", phrases[0]), " clashes with ", el("q", phrases[1])];
}

export function failureTag(failure: Failure): HTMLElement {
  return failure.verified ? el("span.tag.fail", "fail") : el("span.tag.quiet", "unverified");
}

export function failureText({ should_trigger, query, outcome, ...failure }: Failure): Child {
  return [
    should_trigger ? "Should fire on " : "Shouldn’t fire on ",
    el("q", query),
    ", which ",
    prose(outcome),
    ".",
    !failure.verified &&
      el("span.muted", failure.stale ? " Predicted; its verdict is stale." : " Predicted."),
  ];
}

function showPair(first: string, second: string): void {
  const [a, b] = [find(first), find(second)];
  const pair = b && a?.pairs.get(b);
  if (!pair) {
    const cause = a && b ? "It passes, or is accepted." : "One of its skills isn’t here.";
    const title = `${labelOf(first)} and ${labelOf(second)}`;
    return show(title, el("p.facts", `This pair isn’t in the report. ${cause}`));
  }
  const { conflict } = pair;
  const side = (skill: Skill, other: Skill) =>
    el(
      "div.side",
      el("h3", skillLink(skill)),
      el("p.path", skill.path),
      el("p.text", shared(skill, other)),
    );
  const claimed = conflict && clash(conflict);
  show(
    pairTitle(pair),
    el(
      "p.facts",
      el("span", "Overlap ", score(pair), ` ${pair.band}`),
      el("span", basis(pair)),
      conflict?.needs_both_plugins && el("span", "It takes both plugins installed."),
    ),
    claimed && el("p.clash", claimed),
    el("div.sides", side(pair.a, pair.b), side(pair.b, pair.a)),
    el("p.key", el("mark", "shared words"), " ", el("mark.trigger", "shared trigger")),
    conflict && advice(conflict),
    conflict?.resolution ? fix(conflict) : untried(pair),
    conflict && otherScores(pair, conflict),
  );
}

function basis({ evidence, conflict }: Pair): Child {
  if (evidence !== "predicted") return `A real model ${evidence} that both claim a request.`;
  const why = conflict?.stale ? "its verdict is stale" : "no real model has judged it";
  return `Predicted; ${why}.`;
}

function advice({ advice }: Conflict): Child {
  const name = (path: string) => el("code", labelOf(path));
  return [
    el(
      "h3",
      `Advice: ${adviceName(advice.action)} `,
      el("span.and", `${advice.confidence} confidence`),
    ),
    el(
      "p",
      prose(advice.reason),
      advice.merge && [" Move ", name(advice.merge.from), " into ", name(advice.merge.into), "."],
    ),
  ];
}

function fix({ advice, resolution }: Conflict): Child {
  if (!resolution || (advice.merge && resolution.strategy === "merge")) return null;
  const { changes, summary } = resolution;
  const title = changes.length > 0 ? "New wording" : "What to write";
  const note =
    changes.length > 0
      ? "Paste it over the old field. If that has changed since, make a new report first."
      : "In YAML, a description with a colon in it needs quotes, or `>-` and a new line before it.";
  return [
    el("h3", advice.merge ? "Or keep both" : title),
    el("p", prose(summary)),
    changes.map((change) => fileChange(change)),
    el("p.key", prose(note)),
  ];
}

function untried({ a, b, conflict }: Pair): Child {
  const word = (text: string) =>
    /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  const command = `skill-analyzer compare ${word(a.path)} ${word(b.path)}`;
  const why = conflict
    ? "Only the worst pairs get new wording here; `--top` sets how many."
    : "Each of these skills has five closer rivals, so settle those first.";
  const hasFiles = !isListed(a.path) && !isListed(b.path);
  return [
    el("h3", "No wording was tried"),
    el("p", prose(why), hasFiles && " To try some for this pair, run:"),
    hasFiles && el("pre", command),
  ];
}

/** The figures that decide nothing. */
function otherScores(pair: Pair, conflict: Conflict): Child {
  const ambiguous = conflict.resolution?.ambiguous;
  const chance = (skill: Skill, at: 0 | 1) =>
    `${skill.label} ${Math.round((ambiguous?.probabilities[at] ?? 0) * 100)}%`;
  const parts = Object.entries(conflict.collision_parts).map(
    ([name, it]) => `${name} ${it.toFixed(2)}`,
  );
  return el(
    "div.small-print",
    ambiguous &&
      el(
        "p",
        "The closest call is ",
        el("q", ambiguous.query),
        `: ${chance(pair.a, 0)}, ${chance(pair.b, 1)} (predicted).`,
      ),
    el(
      "p",
      `Likeness of the texts, or collision: ${conflict.collision.toFixed(2)} (${parts.join(", ")}).`,
    ),
  );
}

function showSkill(path: string): void {
  const skill = find(path);
  if (!skill) return show(path, el("p.facts", "This skill isn’t in the report."));
  const findings = skill.findings.map(([level, rule, message]) =>
    el("li", severity(level), el("span", el("b", rule), " ", prose(message))),
  );
  const failures = report.failures
    .filter((failure) => failure.path === path)
    .map((failure) => el("li", failureTag(failure), el("span", failureText(failure))));
  const rivals = [...skill.pairs.values()]
    .slice(0, 20)
    .map((pair) => el("li", score(pair), pairLink(pair), el("span.muted", pair.evidence)));
  const list = (title: string, items: Child[]) =>
    items.length > 0 && [el("h3", title), el("ul.rows", items)];
  show(
    skill.label,
    el(
      "p.facts",
      el("span", skill.health === null ? "Not reported on" : `Health ${skill.health} of 100`),
      el("span.path", skill.path),
    ),
    el("div.side", el("p.text", skill.listing || "It has no description.")),
    list("Findings", findings),
    list("Rivals", rivals),
    list("Trigger tests", failures),
  );
}
