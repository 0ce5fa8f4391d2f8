/** A description with what it shares marked, and a text with its changes marked. */

import type { Mark, Rewording } from "./data.ts";
import { type Child, el, set } from "./dom.ts";
import type { Skill } from "./library.ts";

/** Past this many pairs of words, a change is shown as one replacement. */
const LARGEST_DIFF = 250_000;

/** How many unchanged words stay on each side of a change in a short view. */
const CONTEXT = 9;

/** A field's key and its colon, which a short view keeps. */
const KEY_WORDS = 2;

/** `skill`'s listing. Shared words that follow each other make one phrase. */
export function shared(skill: Skill, other: Skill): Child[] {
  const text = skill.listing;
  const levels = new Uint8Array(text.length);
  const paint = (own: Mark[], theirs: Mark[], level: number) => {
    const keys = new Set(theirs.map(([, , key]) => key));
    let last = -2;
    for (const [start, stemEnd] of own.filter(([, , key]) => keys.has(key))) {
      // A Korean word is matched without its ending, and marked with it.
      const end = stemEnd + (/^\p{Script=Hangul}*/u.exec(text.slice(stemEnd))?.[0].length ?? 0);
      levels.fill(level, last === start - 1 && /[ -]/.test(text[last] ?? "") ? last : start, end);
      last = end;
    }
  };
  paint(skill.words, other.words, 1);
  paint(skill.triggers, other.triggers, 2);

  const parts: Child[] = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (levels[end] === levels[start]) continue;
    const kind = [null, "mark", "mark.trigger"][levels[start] ?? 0];
    parts.push(kind ? el(kind, text.slice(start, end)) : text.slice(start, end));
    start = end;
  }
  return parts;
}

/**
 * The new text, with added words marked. Removed words are drawn by the style sheet, so selecting
 * the text never takes them along. `short` leaves out what is far from a change.
 */
export function changed({ before, after }: Rewording, short: boolean): Child[] {
  const words = (text: string) => text.match(/\s*(?:[\p{L}\p{M}\p{N}_-]+|\S)/gu) ?? [];
  const runs = joined(diff(words(before), words(after)));
  const parts = runs.map(([kind, run], at): Child => {
    const text = run.join("");
    if (kind === "del") return set(el("del"), { "data-text": text.replace(/\s+/g, " ") });
    if (kind === "ins") return [/^\s*/.exec(text)?.[0], el("ins", text.trimStart())];
    const head = at === 0 ? KEY_WORDS : CONTEXT;
    const tail = at === runs.length - 1 ? 0 : CONTEXT;
    if (!short || run.length <= head + tail + CONTEXT) return text;
    return `${run.slice(0, head).join("")} …${run.slice(run.length - tail).join("")}`;
  });
  return [parts, after.slice(after.trimEnd().length)];
}

type Run = ["same" | "del" | "ins", string[]];

/** A lone word that both texts have is chance, so the changes around it become one. */
function joined(runs: Run[]): Run[] {
  const result: Run[] = [];
  let [old, next]: [string[], string[]] = [[], []];
  for (const [at, [kind, run]] of runs.entries()) {
    const isInside = at > 0 && at < runs.length - 1;
    if (kind === "same" && !(isInside && run.length === 1 && /\w/.test(run.join("")))) {
      result.push(["del", old], ["ins", next], [kind, run]);
      [old, next] = [[], []];
      continue;
    }
    if (kind !== "ins") old = old.concat(run);
    if (kind !== "del") next = next.concat(run);
  }
  result.push(["del", old], ["ins", next]);
  return result.filter(([, run]) => run.length > 0);
}

/** Keeps as many characters as it can, so words outweigh punctuation. Spacing is no change. */
function diff(old: string[], next: string[]): Run[] {
  if (old.length * next.length > LARGEST_DIFF) {
    return [
      ["del", old],
      ["ins", next],
    ];
  }
  const isSame = (i: number, j: number) => old[i]?.trimStart() === next[j]?.trimStart();
  const width = next.length + 1;
  const common = new Uint32Array((old.length + 1) * width);
  const at = (i: number, j: number) => common[i * width + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      const skipping = Math.max(at(i + 1, j), at(i, j + 1));
      common[i * width + j] = isSame(i, j)
        ? at(i + 1, j + 1) + (old[i]?.trimStart().length ?? 0)
        : skipping;
    }
  }
  const runs: Run[] = [];
  for (let i = 0, j = 0; i < old.length || j < next.length;) {
    const removes = j === next.length || (i < old.length && at(i + 1, j) >= at(i, j + 1));
    const kind = isSame(i, j) ? "same" : removes ? "del" : "ins";
    if (runs.at(-1)?.[0] !== kind) runs.push([kind, []]);
    runs.at(-1)?.[1].push((kind === "del" ? old[i] : next[j]) ?? "");
    if (kind !== "ins") i++;
    if (kind !== "del") j++;
  }
  return runs;
}
