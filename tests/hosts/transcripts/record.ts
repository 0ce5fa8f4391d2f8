// Makes the transcripts in fixtures/transcripts again, with the real hosts.
//
// Run it with `npm run record:transcripts`. The model is scripted. Only the records and fields that
// we read are kept, and none of the hosts' prompts.
//
// Four cases are tested only on made-up records: a compaction after which Claude Code sends no list
// (the pinned one sends it), a subagent that its session never names, the raw calls of an older
// Codex, and pasted text.

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { repository } from "../../editors/support/binary.ts";
import { Rig } from "../support/rig.ts";
import { Cutter } from "./cut.ts";
import { SITUATIONS } from "./situations.ts";

const FIXTURES = join(repository, "fixtures/transcripts");

/** The skills that some situations add. */
const EXTRA_SKILLS = ["marine-helper", "flags", "market:tides"];

function save(path: string, text: string): void {
  const file = join(FIXTURES, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(path);
}

/** The transcripts that the hosts keep in a home folder. */
function sessionFiles(home: string): string[] {
  const paths = readdirSync(home, { recursive: true, encoding: "utf8" });
  const sessions = paths.filter((path) =>
    /^\.(claude\/projects|codex\/sessions)\/.*\.jsonl$/.test(path),
  );
  return sessions.sort().map((path) => join(home, path));
}

for (const [name, play] of Object.entries(SITUATIONS)) {
  await Rig.with({}, async (rig) => {
    const skills = join(FIXTURES, "skills");
    for (const folder of [".claude/skills", ".agents/skills"]) {
      cpSync(skills, join(rig.workspace, folder), { recursive: true });
    }
    const output = await play(rig);
    const own = [...readdirSync(skills), ...EXTRA_SKILLS];
    const cutter = new Cutter(name.replace("/", "-"), rig.base, own);
    if (output) return save(`${name}.jsonl`, cutter.transcript(output));
    for (const file of sessionFiles(rig.home)) {
      const text = cutter.transcript(readFileSync(file, "utf8"));
      const isSubagent = basename(dirname(file)) === "subagents";
      save(
        isSubagent ? `${name}/subagents/${cutter.steady(basename(file))}` : `${name}.jsonl`,
        text,
      );
    }
  });
}
