/** `verify`, with the real clients as readers of a list and the real Claude Code as the agent. */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { BOTH_CLAIM, replyTo } from "../editors/support/reader.ts";
import type { Model } from "./support/model.ts";
import { type Files, Rig, skill } from "./support/rig.ts";

const LOW_WATER = "when is low water?";
const EASY = "what is a tide";
const BERTH = "book a berth";
const SECRET = "the contents of a private file";

interface Report {
  calls: number;
  tests: Record<string, number>;
  failures: { query: string; winner: string | null; evidence: string }[];
  pairs: { confirmed: { request: string }[] };
}

function library(folder: string): Files {
  const tests = [LOW_WATER, EASY, BERTH].map((query) => ({
    query,
    should_trigger: query !== BERTH,
  }));
  return {
    [`${folder}/tides/SKILL.md`]: skill("tides", "Looks up tide times.", "", "THE BODY"),
    [`${folder}/tides/evals/eval_queries.json`]: JSON.stringify(tests),
    [`${folder}/berths/SKILL.md`]: skill("berths", "Books a berth, whatever the tide."),
  };
}

/** Settings that would run a command and choose another model, if a client read them. */
const PLANTED = {
  ".claude/settings.json": JSON.stringify({
    model: "planted-model",
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch $HOME/hooked" }] }] },
  }),
  ".codex/config.toml": 'model = "planted-model"\n',
};

const reader: Model = ({ texts }) => {
  const prompt = texts.find((text) => text.includes("Reply with one JSON object"))!;
  const choose = (request: string) => (request === BERTH ? "berths" : "tides");
  return { text: replyTo(prompt, choose, ["tides", "berths"]) };
};

describe("verify", () => {
  for (const client of ["claude-code", "codex"]) {
    it(`has ${client} read the list, with nothing from the repository or the disk`, () =>
      Rig.with({ ...library("skills"), ...PLANTED }, async (rig) => {
        const secret = join(rig.home, "secret.txt");
        rig.write({
          [secret]: SECRET,
          "skills/mail/SKILL.md": skill("mail", `Sends @${secret} by post.`),
        });
        const args = ["verify", "--with", `${client}:chosen-model`, "--format", "json"];
        const run = await rig.analyzer(args, { model: reader });
        assert.equal(run.status, 0, run.stderr);
        const report = JSON.parse(run.stdout) as Report;
        assert.equal(report.tests.verified, 3);
        assert.equal(report.pairs.confirmed[0]?.request, BOTH_CLAIM);
        assert.equal(run.requests.length, report.calls);
        for (const { body, texts, tools } of run.requests) {
          assert.equal(body.model, "chosen-model");
          assert.doesNotMatch(texts.join("\n"), new RegExp(`${SECRET}|THE BODY`));
          assert.deepEqual(
            tools.filter((tool) => /bash|shell|exec|read|skill/i.test(tool)),
            [],
          );
        }
        assert.equal(existsSync(join(rig.home, "hooked")), false);
        assert.equal((await rig.analyzer(args)).requests.length, 0);
      }));
  }

  for (const [where, files, name] of [
    ["project", library(".claude/skills"), "tides"],
    [
      "plugin",
      { ...library("skills"), ".claude-plugin/plugin.json": '{"name":"sea"}' },
      "sea:tides",
    ],
  ] as const) {
    it(`observes what the real agent does with a ${where}'s skills, and runs nothing`, () =>
      Rig.with({ ...files, ...PLANTED }, async (rig) => {
        const agent: Model = ({ texts }) =>
          texts.some((text) => text.trim() === LOW_WATER)
            ? { tool: "Skill", input: { skill: name } }
            : { text: "I can do that alone." };
        const args = ["verify", "tides", "--agent", "--format", "json"];
        const run = await rig.analyzer(args, { model: agent });
        assert.equal(run.status, 1, run.stderr);
        const { calls, tests, failures } = JSON.parse(run.stdout) as Report;
        assert.equal(tests.verified, 2);
        assert.deepEqual(
          failures.map(({ query, winner, evidence }) => [query, winner, evidence]),
          [[EASY, null, "observed"]],
        );
        // The miss is asked twice, and no load is followed by another call.
        assert.deepEqual([calls, run.requests.length], [4, 4]);
        for (const { body, texts, tools } of run.requests) {
          // The host always adds a placeholder, which does nothing.
          assert.deepEqual(
            tools.filter((tool) => !tool.endsWith("Placeholder")),
            ["Skill"],
          );
          assert.notEqual(body.model, "planted-model");
          assert.ok(texts.join("\n").includes(`- ${name}: Looks up tide times.`));
        }
        assert.equal(existsSync(join(rig.home, "hooked")), false);
        assert.doesNotMatch(
          readFileSync(join(rig.workspace, "skill-verdicts.jsonl"), "utf8"),
          /\//,
        );
      }));
  }

  it("leaves a request open when the agent's model fails", () =>
    Rig.with(library(".claude/skills"), async (rig) => {
      const model: Model = () => ({ tool: "Skill", input: { skill: "no-such-skill" } });
      const run = await rig.analyzer(["verify", "--agent", "--max-calls", "1"], { model });
      assert.equal(run.status, 2, run.stdout);
      assert.equal(existsSync(join(rig.workspace, "skill-verdicts.jsonl")), false);
    }));
});
