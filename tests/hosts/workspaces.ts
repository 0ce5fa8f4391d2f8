// The workspaces whose lists are compared.

import type { Host } from "./support/model.ts";
import { type Files, skill } from "./support/rig.ts";

export interface Workspace {
  files: Files;
  /** The host's commands that install what the workspace holds. */
  install?: string[][];
  flags?: string[];
}

const TIDES = "Looks up tide times.";
const BODY = "\n# Harbour notes\n\nRead the table.\n";

/** Skills by their folders under `root`. */
function under(root: string, skills: Files): Files {
  const entries = Object.entries(skills);
  return Object.fromEntries(entries.map(([folder, text]) => [`${root}/${folder}/SKILL.md`, text]));
}

function plain(...names: string[]): Files {
  return Object.fromEntries(names.map((name) => [name, skill(name, `Knows all about ${name}.`)]));
}

/** Many skills, with descriptions of uneven length around `length`. */
function crowd(count: number, length: number, words = "Sounds the channel. "): Files {
  const names = Array.from({ length: count }, (_, at) => `buoy-${String(at).padStart(3, "0")}`);
  const text = (at: number) =>
    words
      .repeat(length)
      .slice(0, length + ((at * 37) % 90))
      .trim();
  return Object.fromEntries(names.map((name, at) => [name, skill(name, text(at))]));
}

/** Sets of skills that each host gets in its own project folder. */
const SKILLS: Record<string, Files> = {
  "no skills": {},
  "plain skills": plain("tides", "knots", "berths"),
  "styles of YAML": {
    folded: skill("folded", ">-\n  Looks up\n  tide times."),
    literal: skill("literal", "|\n  Looks up tides.\n  And currents."),
    quoted: skill("quoted", '"Says \\"ahoy\\": loudly"'),
    comment: skill("comment", "Finds berth #4 and # no more"),
    crlf: skill("crlf", TIDES).replaceAll("\n", "\r\n"),
    marked: `\ufeff${skill("marked", TIDES)}`,
    chinese: skill("chinese", "查询港口的潮汐时间。🌊"),
  },
  "broken YAML": {
    colon: skill("colon", "Use when: the tide turns"),
    ending: skill("ending", "Use for these:"),
    bracket: skill("bracket", TIDES, "argument-hint: [from] [to]"),
    backtick: skill("backtick", "`tides` looks up the times"),
    unindented: skill("unindented", "Looks up\ntide times."),
    unclosed: skill("unclosed", '"Looks up tide times.'),
    twice: skill("twice", TIDES, "description: Ties knots."),
    dashes: skill("dashes", "Looks up tides --- and currents."),
    tabbed: skill("tabbed", TIDES, "metadata:\n\tport: Rye"),
  },
  "missing parts": {
    bare: BODY,
    nameless: `---\ndescription: ${TIDES}\n---\n${BODY}`,
    silent: `---\nname: silent\n---\n${BODY}`,
  },
  "fields that change the list": {
    manual: skill("manual", TIDES, "disable-model-invocation: true"),
    hidden: skill("hidden", TIDES, "user-invocable: false"),
    occasion: skill("occasion", TIDES, "when_to_use: When someone plans a launch."),
    gated: skill("gated", TIDES, 'paths: "charts/**"'),
    ungated: skill("ungated", TIDES, 'paths: "**"'),
  },
  "names and folders that differ": {
    flags: skill("signal-flags", "Reads signal flags."),
    pennants: skill("signal-flags", "Reads pennants."),
    knots: skill("Knot Tying", "Ties knots."),
  },
  "nested skills": {
    ...plain("tides"),
    "tides/springs": skill("springs", "Finds spring tides."),
    "deck/knots": skill("knots", "Ties knots."),
  },
  "the names of built-in skills": plain("code-review", "init", "debug", "skill-creator"),
  "long descriptions": {
    long: skill("long", "Sounds the channel. ".repeat(60).trim()),
    longer: skill("longer", "Sounds 🌊 the channel. ".repeat(90).trim()),
  },
  "a list just within its budget": crowd(40, 300),
  "a list over its budget": crowd(150, 300),
  "a list over its budget, in Chinese": crowd(120, 200, "查询港口的潮汐时间。"),
};

function inProject(root: string): Record<string, Workspace> {
  const sets = Object.entries(SKILLS);
  return Object.fromEntries(sets.map(([title, skills]) => [title, { files: under(root, skills) }]));
}

const command = (description: string) => `---\ndescription: ${description}\n---\n${BODY}`;

/** A plugin at the workspace's root. */
function plugin(manifest: object, files: Files): Workspace {
  const json = JSON.stringify({ name: "sea", ...manifest });
  return { files: { ".claude-plugin/plugin.json": json, ...files }, flags: ["--plugin-dir", "."] };
}

/** A marketplace with one plugin, installed. */
function marketplace(entry: object, files: Files): Workspace {
  const json = { name: "port", owner: { name: "Port" }, plugins: [{ name: "sea", ...entry }] };
  return {
    files: { ".claude-plugin/marketplace.json": JSON.stringify(json), ...files },
    install: [
      ["plugin", "marketplace", "add", "./"],
      ["plugin", "install", "sea@port"],
    ],
  };
}

const settings = (values: object) => ({ ".claude/settings.json": JSON.stringify(values) });
const IN_TWO_FOLDERS = { ...under("skills", plain("tides")), ...under("more", plain("knots")) };

const CLAUDE_CODE: Record<string, Workspace> = {
  ...inProject(".claude/skills"),
  commands: {
    files: {
      ...under(".claude/skills", plain("tides")),
      ".claude/commands/tides.md": command("Loses to the skill."),
      ".claude/commands/moor.md": command("Moors the boat."),
      ".claude/commands/sea/flow.md": command("Gives the stream's rate."),
      ".claude/commands/bare.md": BODY,
    },
  },
  "files that are no skills": {
    files: {
      ".claude/skills/flat.md": skill("flat", TIDES),
      ".claude/skills/lower/skill.md": skill("lower", TIDES),
      ...under(".agents/skills", plain("knots")),
    },
  },
  "skills that the settings override": {
    files: {
      ...under(".claude/skills", plain("tides", "knots", "berths", "flags")),
      ...settings({
        skillOverrides: { tides: "off", knots: "name-only", berths: "user-invocable-only" },
      }),
    },
  },
  "a budget from the settings": {
    files: {
      ...under(".claude/skills", crowd(40, 300)),
      ...settings({ skillListingBudgetFraction: 0.004 }),
    },
  },
  "a plugin with skills and commands": plugin(
    {},
    {
      ...under("skills", { ...plain("tides", "knots"), flags: skill("signal-flags", TIDES) }),
      "commands/tides.md": command("Replaces the skill."),
      "commands/moor.md": command("Moors the boat."),
    },
  ),
  "a plugin with broken YAML": plugin({}, under("skills", SKILLS["broken YAML"]!)),
  "a plugin with missing parts": plugin({}, under("skills", SKILLS["missing parts"]!)),
  "a plugin with a second folder": plugin({ skills: ["./more"] }, IN_TWO_FOLDERS),
  "a plugin with a bad path": plugin({ skills: ["more"] }, IN_TWO_FOLDERS),
  "a marketplace's plugin in a folder": marketplace(
    { source: "./sea" },
    under("sea/skills", plain("tides", "knots")),
  ),
  "a marketplace that leaves a skill out": marketplace(
    { source: "./", strict: false, skills: ["./skills/tides"] },
    under("skills", plain("tides", "knots")),
  ),
};

const CODEX: Record<string, Workspace> = {
  ...inProject(".agents/skills"),
  "both project folders": {
    files: {
      ...under(".agents/skills", plain("tides")),
      ...under(".codex/skills", plain("knots")),
      ...under(".claude/skills", plain("berths")),
    },
  },
  "a skill that its policy makes manual-only": {
    files: {
      ...under(".agents/skills", plain("tides", "knots")),
      ".agents/skills/tides/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    },
  },
  "a marketplace's plugin": {
    files: {
      ".agents/plugins/marketplace.json": JSON.stringify({
        name: "port",
        plugins: [{ name: "sea", source: { source: "local", path: "./sea" } }],
      }),
      "sea/.codex-plugin/plugin.json": JSON.stringify({ name: "sea", skills: "./skills/" }),
      ...under("sea/skills", plain("tides", "knots")),
    },
    install: [
      ["plugin", "marketplace", "add", "./"],
      ["plugin", "add", "sea@port"],
    ],
  },
};

export const WORKSPACES: Record<Host, Record<string, Workspace>> = {
  "claude-code": CLAUDE_CODE,
  codex: CODEX,
};
