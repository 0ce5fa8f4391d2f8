/** The page's data, linked up. */

import type { Band, Conflict, Data, Text } from "./data.ts";

export interface Skill extends Text {
  path: string;
  name: string;
  plugin: string | null;
  health: number | null;
  /** Its cluster's number, from 1. */
  cluster?: number;
  /** Worst first. */
  pairs: Map<Skill, Pair>;
  /** What a search looks through, in lower case. */
  searched: string;
}

export interface Pair {
  a: Skill;
  b: Skill;
  overlap: number;
  band: Band;
  /** Absent when it is among neither skill's five worst. */
  conflict?: Conflict;
}

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as Data;

export const report = data.report;

export const skills: Skill[] = report.skills.map((skill, at) => {
  const text = data.texts[at]!;
  const searched = `${skill.name} ${skill.path} ${text.listing}`.toLowerCase();
  return { ...skill, ...text, pairs: new Map(), searched };
});

const byPath = new Map(skills.map((skill) => [skill.path, skill]));

export function find(path: string): Skill | undefined {
  return byPath.get(path);
}

export function findAll(paths: string[]): Skill[] {
  return paths.flatMap((path) => find(path) ?? []);
}

/** The skills that are in a pair, cluster by cluster. */
export const rows = findAll(report.heatmap.skills);

/** Worst first. */
export const pairs: Pair[] = report.heatmap.cells
  .map(([row, column, overlap]): Pair => {
    const [, warn, fail] = report.heatmap.bands;
    const band = overlap > fail ? "critical" : overlap > warn ? "fail" : "warn";
    return { a: rows[row]!, b: rows[column]!, overlap, band };
  })
  .sort((x, y) => y.overlap - x.overlap);

for (const pair of pairs) {
  pair.a.pairs.set(pair.b, pair);
  pair.b.pairs.set(pair.a, pair);
}

for (const conflict of report.conflicts) {
  const [a, b] = findAll([conflict.a, conflict.b]);
  const pair = b && a?.pairs.get(b);
  if (pair) Object.assign(pair, { a, b, conflict });
}

report.clusters.forEach((cluster, at) => {
  for (const skill of findAll(cluster.skills)) skill.cluster = at + 1;
});
