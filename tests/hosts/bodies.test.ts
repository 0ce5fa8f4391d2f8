// What Claude Code does as it loads a skill. The rules on loading rest on these facts, and their
// unit tests read the same files in fixtures/hosts.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { repository } from "../editors/support/binary.ts";
import { script } from "./support/model.ts";
import { Rig, skill } from "./support/rig.ts";

/** The lines of a fixture, each as its first word and the rest. */
function samples(name: string): [string, string][] {
  const lines = readFileSync(join(repository, "fixtures/hosts", name), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => [line.split(" ")[0]!, line.slice(line.indexOf(" ") + 1)]);
}

const files = (fields: string, body = "The body.") => ({
  ".claude/skills/probe/SKILL.md": skill("probe", "Probes the host.", fields, body),
});

/** All that the model is sent after it calls the skill. */
function afterCall(fields: string, body: string, args?: string): Promise<string> {
  return Rig.with(files(fields, body), async (rig) => {
    const model = script({ tool: "Skill", input: { skill: "probe", args } });
    const run = await rig.ask("claude-code", "go", [], { model });
    return run.requests[1]!.texts.join("\n");
  });
}

describe("Claude Code, as it loads a skill", () => {
  it("replaces the placeholders that we say it does", async () => {
    const lines = samples("placeholders.txt");
    const body = lines.map(([, text]) => `sample: ${text}`).join("\n");
    const sent = await afterCall("", body, "WORD ".repeat(12));
    const verdicts = [...sent.matchAll(/^sample: .*/gm)].map(([line], at) => [
      line.includes("WORD") ? "replaced" : "kept",
      lines[at]![1],
    ]);
    assert.deepEqual(verdicts, lines);
  });

  it("removes the backslash of an escaped placeholder", async () => {
    assert.match(await afterCall("", "It costs \\$3."), /It costs \$3\./);
  });

  for (const [runs, body] of [
    [true, "Write `` !`echo AHOY` `` for it."],
    [true, "```markdown\n---\nname: sum\n---\nIt is !`echo AHOY`.\n```"],
    [true, "````markdown\n```!\necho AHOY\n```\n````"],
    [true, "``a`` and `b !` echo AHOY `c`"],
    [true, "`a\nb !` echo AHOY `c`"],
    [false, "`b !` echo AHOY `c`"],
    [false, "``a`` and `b ! ` echo AHOY `c`"],
    [false, "``a`` and `b!` echo AHOY `c`"],
  ] as const) {
    it(`${runs ? "runs a" : "runs no"} command in ${JSON.stringify(body)}`, async () => {
      const sent = await afterCall("", body);
      assert.match(sent, /AHOY/);
      assert.equal(!sent.includes("echo AHOY"), runs);
    });
  }

  for (const [verdict, hooks] of samples("hooks.txt")) {
    it(`${verdict === "runs" ? "runs" : "drops"} the hook in ${hooks}`, () =>
      Rig.with(files(`hooks: ${hooks}`), async (rig) => {
        const model = script({ tool: "Bash", input: { command: "ls" } });
        const run = await rig.ask("claude-code", "/probe", [], { model });
        assert.equal(run.requests.length, 2);
        assert.equal(existsSync(join(rig.workspace, "ran")), verdict === "runs");
      }));
  }

  it("refuses both the model and the user when both are ruled out", async () => {
    const fields = "disable-model-invocation: true\nuser-invocable: false";
    assert.doesNotMatch(await afterCall(fields, "The body."), /The body\./);
    const typed = await Rig.with(files(fields), (rig) => rig.ask("claude-code", "/probe"));
    assert.deepEqual([typed.status, typed.requests], [0, []]);
  });
});
