/** What the server offers beyond standard LSP. */

export interface Status {
  idle: boolean;
  skills: number;
  health: number | null;
  findings: { critical: number; high: number; medium: number; low: number };
  model: "off" | "loading" | "ready" | "unavailable";
  modelError: string | null;
}

export interface RankedSkill {
  name: string;
  kind: "skill" | "command" | "built-in";
  path: string;
  /** A host's own skill has none. */
  uri: string | null;
  /** The description's line, from 0. */
  line: number;
  description: string | null;
  probability: number;
  evidence: "predicted" | "judged" | "observed";
  reliable: boolean;
  why: string;
}

export interface Ranking {
  semantic: boolean;
  ranking: RankedSkill[];
}

/** Each `workspace/executeCommand` id, with its arguments and result. */
export interface Commands {
  "skill-analyzer.rank": (query: string, top: number) => Ranking;
  "skill-analyzer.ask": (query: string, top: number) => Ranking;
  "skill-analyzer.verify": (skillUri: string) => { calls: number };
  "skill-analyzer.saveTest": (
    skillUri: string,
    query: string,
    shouldTrigger: boolean,
  ) => { uri: string; added: number; message: string };
  "skill-analyzer.rewrite": (skillUri: string) => { changed: boolean };
  "skill-analyzer.draftTests": (skillUri: string) => { uri: string; added: number };
  "skill-analyzer.audit": (skillUri: string) => { uri: string };
  "skill-analyzer.review": (skillUri: string) => { uri: string };
  "skill-analyzer.rewriteWithModel": Commands["skill-analyzer.rewrite"];
  "skill-analyzer.draftTestsWithModel": Commands["skill-analyzer.draftTests"];
  "skill-analyzer.reviewWithModel": Commands["skill-analyzer.review"];
  "skill-analyzer.listing": (host: string | null) => { uri: string };
  "skill-analyzer.report": () => { html: string };
}

export const STATUS_NOTIFICATION = "skill-analyzer/status";

/** The server's requests, when a command needs a real model. */
export const CHOOSE_MODEL = "skill-analyzer/chooseModel";
export const ASK_MODEL = "skill-analyzer/askModel";

export type ModelChoice = { with: string } | { editor: { id: string; name: string } };

export interface ModelQuestion {
  id: string;
  prompt: string;
  timeoutSeconds: number;
}

/** After `refused`, no further call is made. */
export type ModelAnswer = { text: string } | { error: string } | { refused: string };
