/** What the page is given. `document.rs` and `html.rs` write it. */

export type Severity = "critical" | "high" | "medium" | "low";
export type Band = "warn" | "fail" | "critical";

export interface Data {
  report: Report;
  texts: Text[];
}

export interface Report {
  semantic: boolean;
  health: number;
  totals: Totals;
  comparison?: Comparison;
  top_edits: TopEdit[];
  conflicts: Conflict[];
  duplicate_triggers: { phrase: string; severity: Severity; skills: string[] }[];
  clusters: Cluster[];
  budgets: { host: string; set: string; skills: number; used: number; limit: number }[];
  rules: { rule: string; findings: number; skills: number; points: number }[];
  skills: { path: string; name: string; plugin: string | null; health: number | null }[];
  heatmap: { skills: string[]; cells: [number, number, number][]; bands: [number, number, number] };
}

export interface Totals {
  skills: number;
  files: number;
  findings: Record<Severity, number>;
  pairs: Record<Band, number>;
  clusters: number;
  clustered_skills: number;
  duplicate_triggers: number;
}

export interface Comparison {
  health_before: number;
  totals_before: Totals;
  pairs: { a: string; b: string; before: number | null; after: number | null }[];
}

export interface TopEdit {
  title: string;
  skills: string[];
  gain: number;
  health_after: number;
  findings_cleared: number;
  merge: Merge | null;
  changes: Change[];
}

export interface Merge {
  from: string;
  into: string;
}

export interface Change {
  path: string;
  lines: Rewording;
  listing: Rewording | null;
}

export interface Rewording {
  before: string;
  after: string;
}

export interface Conflict {
  a: string;
  b: string;
  overlap: number;
  class: string | null;
  collision: number;
  collision_band: Severity;
  collision_parts: { cosine: number; triggers: number; keywords: number };
  shared_triggers: string[];
  shared_keywords: string[];
  needs_both_plugins: boolean;
  advice: { action: string; confidence: string; reason: string; merge: Merge | null };
  resolution: Resolution | null;
}

export interface Resolution {
  strategy: string | null;
  summary: string;
  ambiguous: { query: string; origin: string; probabilities: [number, number] } | null;
  overlap_after: number | null;
  changes: Change[];
}

export interface Cluster {
  skills: string[];
  pairs: number;
  worst_overlap: number;
  keywords: string[];
}

export type Mark = [start: number, end: number, key: number];

export interface Text {
  listing: string;
  words: Mark[];
  triggers: Mark[];
  findings: [Severity, rule: string, message: string][];
}
