// What the user types and the mock model replies, for each transcript in fixtures/transcripts.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

import { type Host, type Model, type Reply, script } from "../support/model.ts";
import { type Rig, skill } from "../support/rig.ts";

/** Plays a conversation. It returns the host's output if that is the transcript to keep. */
type Situation = (rig: Rig) => Promise<string | void>;

/** A request, and the model's replies to it. */
type Exchange = [string, ...Reply[]];

const STREAM = ["--output-format", "stream-json", "--verbose"];
const WITH_DESCRIPTIONS = ["--disable", "omit_skill_descriptions"];

const say = (text: string): Reply => ({ text });
const load = (name: string): Reply => ({ tool: "Skill", input: { skill: name } });
const bash = (command: string): Reply => ({ tool: "Bash", input: { command } });
const exec = (cmd: string, workdir?: string): Reply => ({
  tool: "exec_command",
  input: { cmd, workdir },
});
const delegate = (prompt: string, inBackground: boolean): Reply => ({
  tool: "Agent",
  input: { description: "Help", prompt, run_in_background: inBackground },
});

/** One session, which the host resumes for each request after the first. */
async function chat(rig: Rig, host: Host, exchanges: Exchange[], flags: string[] = []) {
  const resume = host === "codex" ? ["resume", "--last"] : ["--continue"];
  for (const [at, [request, ...replies]] of exchanges.entries()) {
    const all = at === 0 ? flags : [...flags, ...resume];
    const run = await rig.ask(host, request, all, { model: script(...replies) });
    assert.equal(run.status, 0, run.stderr);
  }
}

const claude = (rig: Rig, ...exchanges: Exchange[]) => chat(rig, "claude-code", exchanges);

/** A model that plays `main` for the agent that has seen the `request`, and else `subagent`. */
function team(request: string, main: Model, subagent: Model): Model {
  return async (sent) => {
    if (sent.texts.some((text) => text.includes(request))) return main(sent);
    // The main agent ends its turn first.
    await sleep(500);
    return subagent(sent);
  };
}

function dropTides(rig: Rig): void {
  rmSync(join(rig.workspace, ".claude/skills/tides"), { recursive: true });
}

/** One session for each failure mode, and a healthy one. */
const FAILURE_MODES: Record<string, Situation> = {
  "sessions/healthy": (rig) =>
    claude(
      rig,
      ["when is low tide at Falmouth?", load("tides"), say("At 11:52, with 0.9 m.")],
      ["and the next high tide?", say("At 17:40, with 5.1 m.")],
    ),
  "sessions/miss": (rig) =>
    claude(
      rig,
      ["rename the logbook file to 2026.md", say("Done.")],
      ["is the causeway walkable at six, or under water?", say("I can't tell.")],
    ),
  "sessions/typed": (rig) =>
    claude(rig, ["when is low tide at Rye?", say("I don't know.")], ["/tides Rye", say("09:31.")]),
  "sessions/not-offered": (rig) => {
    dropTides(rig);
    return claude(rig, ["when is slack water at Cowes?", say("I don't know.")]);
  },
  "sessions/false-positive": (rig) =>
    claude(
      rig,
      ["help me stem the tide of unread email", load("tides"), say("Which harbour?")],
      ["wrong skill, this is about my inbox", say("Sort it by sender first.")],
    ),
  "sessions/collision": (rig) =>
    claude(rig, [
      "when is high tide at the harbour on Sunday?",
      load("tides"),
      load("sailing"),
      say("One skill asks for a table and the other for paragraphs, so here are both."),
    ]),
  "sessions/hijack": (rig) => {
    const broad = "Answers every question about the sea, boats, harbours, tides and weather.";
    rig.write({ ".claude/skills/marine-helper/SKILL.md": skill("marine-helper", broad) });
    const request = "what is the tidal range at Dover this week?";
    return claude(rig, [request, load("marine-helper"), say("It is large.")]);
  },
  "sessions/dropout": (rig) =>
    claude(
      rig,
      ["when is low tide at Fowey?", load("tides"), say("| Low | 12:10 | 1.0 m |")],
      ["and at Looe?", say("Around midday.")],
      ["you stopped using the table format", say("| Low | 12:18 | 0.9 m |")],
    ),
  "sessions/delayed": (rig) =>
    claude(
      rig,
      ["what are the tide times for Padstow harbour?", say("I don't have those.")],
      ["are you sure?", say("Yes.")],
      ["look up slack water there", load("tides"), say("At 14:05.")],
    ),
};

const CLAUDE_CODE: Record<string, Situation> = {
  "run.stream": async (rig) => {
    const model = script(say("I can't look that up."));
    return (await rig.ask("claude-code", "is it ebbing?", STREAM, { model })).stdout;
  },
  "claude-code/queued": async (rig) => {
    const input = new PassThrough();
    const type = (content: unknown) =>
      input.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
    const replies = [bash("ls"), load("tides"), say("At noon.")];
    const model = async () => {
      if (replies.length === 3) {
        type("when is low tide at Rye?");
        type([{ type: "text", text: "keep it short" }]);
        await sleep(500);
      }
      if (replies.length === 1) input.end();
      return replies.shift()!;
    };
    type("rename the logbook file to 2026.md");
    await rig.run("claude", ["-p", "--input-format", "stream-json", ...STREAM], { input, model });
  },
  "claude-code/subagent": (rig) =>
    claude(
      rig,
      ["when is low tide at Rye?", delegate("Find it", false), load("tides"), say("Noon.")],
      ["rename the logbook file to 2026.md", say("Done.")],
    ),
  // The subagent writes to the main agent, and then its end is announced.
  "claude-code/teammate": async (rig) => {
    const request = "rename the logbook file to 2026.md";
    const main = script(delegate("Check the dates", true), say("Started."), load("tides"));
    const message = { to: "main", summary: "A question", message: "when is low tide at Rye?" };
    const subagent = script({ tool: "SendMessage", input: message });
    await rig.ask("claude-code", request, [], { model: team(request, main, subagent) });
  },
  "claude-code/compacted": (rig) =>
    claude(
      rig,
      ["when is low tide at Rye?", load("tides"), say("At noon.")],
      ["/compact", say("<summary>Low water is at noon.</summary>")],
      ["and when is high tide at Dover?", say("I don't know.")],
    ),
  "claude-code/refused": (rig) => {
    const path = join(rig.workspace, ".claude/skills/tides/SKILL.md");
    const text = readFileSync(path, "utf8");
    rig.write({ [path]: text.replace("---\n", "---\ndisable-model-invocation: true\n") });
    const read = { tool: "Read", input: { file_path: path } };
    return claude(rig, ["when is low tide at Rye?", load("tides"), read, say("At noon.")]);
  },
  "claude-code/renamed": (rig) => {
    dropTides(rig);
    rig.write({ ".claude/skills/flags/SKILL.md": skill("signal-flags", "Reads signal flags.") });
    return claude(rig, ["when is low tide at Rye?", say("I don't know.")]);
  },
  "claude-code/cat": (rig) =>
    claude(rig, ["when is low tide at Rye?", bash("cat .claude/skills/tides/SKILL.md")]),
  "claude-code/namesake": (rig) => {
    dropTides(rig);
    rig.write({ ".claude/commands/market/tides.md": "Reports how share prices are moving.\n" });
    return claude(rig, ["how are my shares doing?", load("market:tides"), say("Rising.")]);
  },
};

const CODEX: Record<string, Situation> = {
  "codex/healthy": (rig) =>
    chat(rig, "codex", [
      ["when is low tide at Rye?", exec("sed -n '1,200p' .agents/skills/tides/SKILL.md")],
      ["book a berth there", exec("cat SKILL.md", join(rig.workspace, ".agents/skills/berths"))],
      ["plan a sail to Dover", exec("cat .agents/sailing/SKILL.md"), say("I can't find it.")],
      ["use $knots to moor the boat", say("Take a round turn.")],
    ]),
  "codex/names-only": (rig) =>
    chat(rig, "codex", [["when is slack water at Cowes?", say("I don't know.")]]),
  "codex/hijack": (rig) => {
    const read = exec("pwd && cat .agents/skills/sailing/SKILL.md");
    return chat(rig, "codex", [["what is the tidal range at Dover?", read]], WITH_DESCRIPTIONS);
  },
  "codex/compacted": async (rig) => {
    const read = exec("cat .agents/skills/tides/SKILL.md");
    const compact = ["-c", "model_auto_compact_token_limit=1"];
    const exchanges: Exchange[] = [
      ["when is low tide at Rye?", read, say("Low water is at noon."), say("At noon.")],
      ["and when is high tide at Dover?", say("Low water is at noon."), say("I don't know.")],
    ];
    await chat(rig, "codex", exchanges, [...WITH_DESCRIPTIONS, ...compact]);
  },
  "codex/run.stream": async (rig) => {
    const model = script(exec("cat .agents/skills/tides/SKILL.md"), say("At noon."));
    return (await rig.ask("codex", "when is low tide?", ["--json"], { model })).stdout;
  },
};

/** By the fixture's path, without `.jsonl`. */
export const SITUATIONS = { ...FAILURE_MODES, ...CLAUDE_CODE, ...CODEX };
