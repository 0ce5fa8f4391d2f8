// Compares what each real host lists to its model with `skill-analyzer listing`.

import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { hostList, type Listed, ourList } from "./support/lists.ts";
import type { Host } from "./support/model.ts";
import { Rig } from "./support/rig.ts";
import { WORKSPACES } from "./workspaces.ts";

const PROGRAMS: Record<Host, string> = { "claude-code": "claude", codex: "codex" };

/** `listing` gives Codex's list as it is with descriptions on. */
const FLAGS: Record<Host, string[]> = {
  "claude-code": [],
  codex: ["--disable", "omit_skill_descriptions"],
};

const spaced = (text: string) => text.split(/\s+/).join(" ").trim();

/** We describe a host's own skills in other words, so only their names are compared. */
function lines(list: Listed[], isBuiltIn: (entry: Listed) => boolean): string[] {
  return list.map((it) => `${it.name}: ${isBuiltIn(it) ? "(built in)" : spaced(it.text)}`).sort();
}

/**
 * Codex shares out its room a token at a time, and the paths of its folders take some of it. So in
 * a full list, a few of its cuts fall one token from ours.
 */
function withOurCuts(real: Listed[], ours: Listed[]): Listed[] {
  let allowed = Math.floor(real.length / 20);
  return real.map((entry) => {
    const text = ours.find((it) => it.name === entry.name)?.text ?? "";
    const [short, long] = [spaced(text), spaced(entry.text)].sort() as [string, string];
    const isNear = short !== long && long.startsWith(short) && long.length - short.length <= 5;
    return isNear && allowed-- > 0 ? { ...entry, text } : entry;
  });
}

for (const host of ["claude-code", "codex"] as const) {
  describe(`${host} lists what we say it does`, async () => {
    const builtIn = await Rig.with({}, (rig) => hostList(rig, host, FLAGS[host]));
    // A full list may cut a built-in skill's description short.
    const isBuiltIn = ({ name, text }: Listed) =>
      builtIn.some((it) => it.name === name && it.text.startsWith(text.slice(0, 20)));

    for (const [title, { files, install = [], flags = [] }] of Object.entries(WORKSPACES[host])) {
      it(`for ${title}`, () =>
        Rig.with(files, async (rig) => {
          const ours = await ourList(rig, host);
          for (const args of install) {
            const run = await rig.run(PROGRAMS[host], args);
            assert.equal(run.status, 0, run.stdout + run.stderr);
          }
          const real = await hostList(rig, host, [...FLAGS[host], ...flags]);
          assert.deepEqual(
            lines(ours, (entry) => entry.kind === "built-in"),
            lines(host === "codex" ? withOurCuts(real, ours) : real, isBuiltIn),
          );
        }));
    }
  });
}
