import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { script } from "./support/model.ts";
import { Rig, skill } from "./support/rig.ts";

const TIDES = skill("tides", "Looks up tide times.", "", "Read the harbour's table.");

describe("The rig", () => {
  it("refuses to start outside the namespace that isolate.sh made", async (t) => {
    const outer = process.env.OUTER_NETWORK;
    t.after(() => (process.env.OUTER_NETWORK = outer));
    delete process.env.OUTER_NETWORK;
    await assert.rejects(
      Rig.with({}, () => Promise.resolve()),
      /loopback-only/,
    );
  });

  it("has Claude Code load the skill that the model calls", (t) =>
    Rig.with({ ".claude/skills/tides/SKILL.md": TIDES }, async (rig) => {
      t.diagnostic((await rig.run("claude", ["--version"])).stdout.trim());
      const model = script({ tool: "Skill", input: { skill: "tides" } }, { text: "At noon." });
      const run = await rig.ask("claude-code", "when is low water?", [], { model });
      assert.equal(run.stdout.trim(), "At noon.", run.stderr);
      assert.match(run.requests[1]!.texts.join("\n"), /Read the harbour's table/);
    }));

  it("has Codex read the file that the model asks for", (t) =>
    Rig.with({ ".agents/skills/tides/SKILL.md": TIDES }, async (rig) => {
      t.diagnostic((await rig.run("codex", ["--version"])).stdout.trim());
      const read = { tool: "exec_command", input: { cmd: "cat .agents/skills/tides/SKILL.md" } };
      const model = script(read, { text: "At noon." });
      const run = await rig.ask("codex", "when is low water?", [], { model });
      assert.equal(run.stdout.trim(), "At noon.", run.stderr);
      assert.match(run.requests[1]!.texts.join("\n"), /Read the harbour's table/);
    }));
});
