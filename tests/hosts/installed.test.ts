// The real hosts install plugins, and then do as `skill-analyzer installed` advises.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { hostList, type Listed } from "./support/lists.ts";
import type { Host } from "./support/model.ts";
import { type Files, Rig, skill } from "./support/rig.ts";

interface Report {
  skills: Listed[];
  lose_text: string[];
  advice: { name: string; command?: string }[];
  setting: string | null;
  more_room: string | null;
}

const PLUGINS = { garden: 50, kitchen: 45, sea: 40 };
const TIDES = "Looks up tide times for a harbour. Use when someone asks when the water is high.";

/** About 300 characters, with no word that another description has. */
function description(name: string): string {
  return Array.from({ length: 26 }, (_, at) => `${name}x${at}`).join(" ");
}

/** A marketplace of three plugins, which together overflow Claude Code's list. */
function shop(folder: string): Files {
  const plugins = Object.keys(PLUGINS).map((name) => ({ name, source: `./${name}` }));
  const files: Files = {
    ".claude-plugin/marketplace.json": JSON.stringify({
      name: "shop",
      owner: { name: "Shop" },
      plugins,
    }),
    "sea/skills/tides/SKILL.md": skill("tides", TIDES),
    "sea/commands/moor.md": "---\ndescription: Books a berth at a marina.\n---\n\nBook it.\n",
  };
  for (const [plugin, size] of Object.entries(PLUGINS)) {
    files[`${plugin}/.claude-plugin/plugin.json`] = JSON.stringify({ name: plugin });
    for (let at = 0; at < size; at++) {
      const name = `${plugin}${at}`;
      files[`${plugin}/skills/${name}/SKILL.md`] = skill(name, description(name));
    }
  }
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [join(folder, path), text]),
  );
}

async function succeed(rig: Rig, line: string): Promise<void> {
  const [program, ...args] = line.split(" ");
  const run = await rig.run(program!, args);
  assert.equal(run.status, 0, run.stdout + run.stderr);
}

async function installed(rig: Rig, host: Host): Promise<Report> {
  const run = await rig.analyzer(["installed", "--host", host, "--format", "json"]);
  assert.equal(run.status, 0, run.stderr);
  return (JSON.parse(run.stdout) as { hosts: Report[] }).hosts[0]!;
}

/** Returns the host's list. We describe its own skills in other words, so those only need a text. */
async function assertSameList(rig: Rig, host: Host, flags: string[] = []): Promise<Listed[]> {
  const ours = (await installed(rig, host)).skills;
  const real = await hostList(rig, host, flags);
  const builtIn = ours.filter((it) => it.kind === "built-in").map((it) => it.name);
  const line = ({ name, text }: Listed) =>
    `${name}: ${builtIn.includes(name) ? text !== "" : text.trim()}`;
  assert.deepEqual(ours.map(line).sort(), real.map(line).sort());
  return real;
}

async function setUpClaude(rig: Rig): Promise<void> {
  rig.write(shop(join(rig.base, "shop")));
  rig.write({ [join(rig.home, ".claude/skills/tide-times/SKILL.md")]: skill("tide-times", TIDES) });
  await succeed(rig, `claude plugin marketplace add ${join(rig.base, "shop")}`);
  await succeed(rig, "claude plugin install garden@shop --scope project");
  await succeed(rig, "claude plugin install kitchen@shop");
  await succeed(rig, "claude plugin install sea@shop");
}

function addClaudeSetting(rig: Rig, setting: string | null): void {
  const file = join(rig.home, ".claude/settings.json");
  const parts = [readFileSync(file, "utf8"), `{${setting}}`].map((it) => JSON.parse(it) as object);
  rig.write({ [file]: JSON.stringify({ ...parts[0], ...parts[1] }) });
}

const textless = (list: Listed[]) => list.filter((it) => it.text === "").map((it) => it.name);

describe("installed", () => {
  it("has Claude Code's list, and its advice leaves every description whole", () =>
    Rig.with({}, async (rig) => {
      await setUpClaude(rig);
      const report = await installed(rig, "claude-code");
      const before = await assertSameList(rig, "claude-code");
      assert.ok(textless(before).length > 40);
      assert.deepEqual(report.lose_text.sort(), textless(before).sort());

      const advised = report.advice.map((step) => step.name);
      assert.ok(advised.includes("tide-times") && advised.includes("garden@shop"), advised.join());
      for (const { command } of report.advice) if (command) await succeed(rig, command);
      addClaudeSetting(rig, report.setting);
      const after = await assertSameList(rig, "claude-code");
      assert.deepEqual(textless(after), []);
      assert.ok(after.length > 50 && !after.some((it) => it.name === "tide-times"));
    }));

  it("gives the setting that makes room for everything in Claude Code", () =>
    Rig.with({}, async (rig) => {
      await setUpClaude(rig);
      addClaudeSetting(rig, (await installed(rig, "claude-code")).more_room);
      const list = await assertSameList(rig, "claude-code");
      assert.ok(list.length > 135);
      assert.deepEqual(textless(list), []);
    }));

  it("gives the setting that switches a double off in Codex", () =>
    Rig.with({}, async (rig) => {
      for (const name of ["tides", "tide-times"]) {
        rig.write({ [join(rig.home, `.agents/skills/${name}/SKILL.md`)]: skill(name, TIDES) });
      }
      const file = join(rig.home, ".codex/config.toml");
      const { setting } = await installed(rig, "codex");
      rig.write({ [file]: `${readFileSync(file, "utf8")}\n${setting}\n` });
      const list = await assertSameList(rig, "codex", ["--disable", "omit_skill_descriptions"]);
      assert.equal(list.filter((it) => it.name.startsWith("tide")).length, 1);
    }));
});
