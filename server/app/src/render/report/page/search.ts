/** Which skills and pairs the search and the filters leave. */

import { type Pair, type Skill, find, fold, pairs, skills } from "./library.ts";
import type { View } from "./view.ts";

export interface Found {
  /** Each matching skill with its rank. The lowest is the best match. */
  ranks: Map<Skill, number>;
  /** Those of the best matches first, then the worst first. */
  pairs: Pair[];
  /** Whether a filter is on that only a pair can meet. */
  needsPair: boolean;
}

export function search(view: View): Found {
  const query = fold(view.search ?? "").trim();
  const terms = query.split(/\s+/);
  const matching = skills.filter(
    (skill) =>
      (!view.rivals || skill === find(view.rivals)) &&
      (!view.cluster || skill.cluster === Number(view.cluster)) &&
      (!view.plugin || skill.plugin === view.plugin) &&
      terms.every((term) => skill.searched.includes(term)),
  );
  const ranks = new Map(matching.map((skill) => [skill, rank(skill, query, terms)]));
  const rankOf = (pair: Pair) =>
    Math.min(ranks.get(pair.a) ?? Infinity, ranks.get(pair.b) ?? Infinity);
  const found = pairs.filter(
    (pair) =>
      rankOf(pair) < Infinity &&
      pair.overlap > Number(view.above ?? 0) &&
      (!view.advice || pair.conflict?.advice.action === view.advice) &&
      (!view.evidence || pair.evidence === view.evidence),
  );
  found.sort((x, y) => rankOf(x) - rankOf(y));

  const needsPair = Boolean(view.above || view.advice || view.evidence);
  if (needsPair) {
    const paired = new Set(found.flatMap((pair) => [pair.a, pair.b]));
    for (const skill of matching) if (!paired.has(skill)) ranks.delete(skill);
  }
  return { ranks, pairs: found, needsPair };
}

/** An exact name, then a name with all the terms, then a path or description with them. */
function rank(skill: Skill, query: string, terms: string[]): number {
  if (skill.names.includes(query) || skill.names.includes(terms.join("-"))) return 0;
  return skill.names.some((name) => terms.every((term) => name.includes(term))) ? 1 : 2;
}
