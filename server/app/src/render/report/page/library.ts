/** The page's data, linked up. */

import type { Band, Conflict, Data, Evidence, Text } from "./data.ts";

export interface Skill extends Text {
  path: string;
  name: string;
  plugin: string | null;
  health: number | null;
  /** Its cluster's number, from 1. */
  cluster?: number;
  /** Worst first. */
  pairs: Map<Skill, Pair>;
  /** The ways to write its name, folded. */
  names: string[];
  /** All that a search looks through, folded. */
  searched: string;
}

export interface Pair {
  a: Skill;
  b: Skill;
  overlap: number;
  band: Band;
  evidence: Evidence;
  /** Absent when it is among neither skill's five worst, and has no verdict. */
  conflict?: Conflict;
}

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as Data;

export const report = data.report;

/** `text` without its case and its Unicode form. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

export const skills: Skill[] = report.skills.map((skill, at) => {
  const text = data.texts[at]!;
  const inPlugin = skill.plugin ? ["/", ":"].map((joint) => skill.plugin + joint + skill.name) : [];
  const names = [skill.name, text.label, ...inPlugin].map(fold);
  const searched = fold([...names, skill.path, text.listing].join(" "));
  return { ...skill, ...text, pairs: new Map(), names, searched };
});

const byPath = new Map(skills.map((skill) => [skill.path, skill]));

export function find(path: string): Skill | undefined {
  return byPath.get(path);
}

export function labelOf(path: string): string {
  return find(path)?.label ?? path;
}

/** Whether a path is that of a skill in a list, `LIST#name`, which has no file. */
export function isListed(path: string): boolean {
  return path.includes("#") && !/\.md$/i.test(path);
}

export function adviceName(action: string): string {
  return action === "DISAMBIGUATE" ? "tell apart" : action.toLowerCase();
}

export function hasWording(pair: Pair): boolean {
  return Boolean(pair.conflict?.resolution?.changes.length);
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
    return { a: rows[row]!, b: rows[column]!, overlap, band, evidence: "predicted" };
  })
  .sort((x, y) => y.overlap - x.overlap);

for (const pair of pairs) {
  pair.a.pairs.set(pair.b, pair);
  pair.b.pairs.set(pair.a, pair);
}

for (const conflict of report.conflicts) {
  const [a, b] = findAll([conflict.a, conflict.b]);
  const pair = b && a?.pairs.get(b);
  if (pair) Object.assign(pair, { a, b, conflict, evidence: conflict.evidence });
}

report.clusters.forEach((cluster, at) => {
  for (const skill of findAll(cluster.skills)) skill.cluster = at + 1;
});
