import assert from "node:assert/strict";

import type { Host } from "./model.ts";
import type { Rig } from "./rig.ts";

export interface Listed {
  name: string;
  text: string;
  kind?: "skill" | "command" | "built-in";
}

/** Where each host's list starts and ends in what it sends. */
const BOUNDS: Record<Host, RegExp> = {
  "claude-code": /the Skill tool:\n\n(- .*?)(?:\n\n(?!- )|\n<\/system-reminder>|$)/s,
  codex: /### Available skills\n(- .*?)\n(?:###|<\/skills_instructions>)/s,
};

/** The skills that the real host lists to its model. */
export async function hostList(rig: Rig, host: Host, flags: string[]): Promise<Listed[]> {
  const run = await rig.ask(host, "hello", flags);
  const lists = run.requests.flatMap(({ texts }) => texts.map((it) => BOUNDS[host].exec(it)?.[1]));
  const list = lists.find(Boolean);
  assert.ok(list, `${host} sent no list of skills: ${run.stderr}`);
  return list
    .slice(2)
    .split("\n- ")
    .map((entry) => {
      const line = host === "codex" ? entry.replace(/\(file: [^()]*\)$/, "") : entry;
      // Claude Code adds a skill's `name` in brackets, where that isn't its folder's.
      const [, name, text] = /^(.*?)(?: \(\S+\))?(?:: (.*))?$/s.exec(line)!;
      return { name: name!, text: text ?? "" };
    });
}

/** The skills that `skill-analyzer listing` says it lists. */
export async function ourList(rig: Rig, host: Host): Promise<Listed[]> {
  const flags = ["--host", host, "--format", "json", "--semantic", "off"];
  const run = await rig.analyzer(["listing", ...flags]);
  assert.equal(run.status, 0, run.stderr);
  return (JSON.parse(run.stdout) as { skills: Listed[] }).skills;
}
