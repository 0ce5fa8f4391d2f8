/** What the page is given. `document.rs` and `html.rs` write it. */

export type Severity = "critical" | "high" | "medium" | "low";
export type Band = "warn" | "fail" | "critical";

export type Evidence = "predicted" | "judged" | "observed";

export interface Data {
  report: Report;
  texts: Text[];
}

export interface Report {
  library: { name: string; commit: string | null } | null;
  semantic: boolean;
  health: number;
  totals: Totals;
  verified: Verified;
  failures: Failure[];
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
  hints: number;
  pairs: Record<Band, number>;
  clusters: number;
  clustered_skills: number;
  duplicate_triggers: number;
}

export interface Verified {
  pairs_confirmed: number;
  pairs_dismissed: number;
  tests: number;
  tests_judged: number;
  tests_observed: number;
}

export interface Failure {
  path: string;
  query: string;
  should_trigger: boolean;
  outcome: string;
  verified: boolean;
  stale: boolean;
}

export interface Comparison {
  warnings: string[];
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
  evidence: Evidence;
  stale: boolean;
  collision: number;
  collision_parts: { cosine: number; triggers: number; keywords: number };
  request: string | null;
  phrases: [string, string] | null;
  needs_both_plugins: boolean;
  advice: { action: string; confidence: string; reason: string; merge: Merge | null };
  resolution: Resolution | null;
}

export interface Resolution {
  strategy: string | null;
  summary: string;
  ambiguous: { query: string; probabilities: [number, number] } | null;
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
  label: string;
  listing: string;
  words: Mark[];
  triggers: Mark[];
  findings: [Severity, rule: string, message: string][];
}
