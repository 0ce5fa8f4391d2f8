/** Builds this platform's release archive, and a file with its SHA-256. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { notices } from "./notices.ts";
import { platform, repository, runPackager } from "./packaging.ts";

const CONTENTS = [
  "LICENSE",
  "README.md",
  "docs",
  "editors/helix",
  "editors/nvim",
  "fixtures/example",
];

await runPackager(({ version, stage, out, copyServerTo }) => {
  const name = `skill-analyzer-${version}-${platform}`;
  copyServerTo(join(stage, name));
  for (const path of CONTENTS) {
    cpSync(join(repository, path), join(stage, name, path), { recursive: true });
  }
  writeFileSync(join(stage, name, "NOTICE"), notices());

  // The tar that comes with Windows writes zip files; the one that comes with Git doesn't.
  const windows = process.platform === "win32";
  const tar = windows ? join(process.env.SystemRoot ?? "C:\\Windows", "System32/tar.exe") : "tar";
  const archive = join(out, name + (windows ? ".zip" : ".tar.gz"));
  execFileSync(tar, [windows ? "-caf" : "-czf", archive, name], { cwd: stage, stdio: "inherit" });

  const digest = createHash("sha256").update(readFileSync(archive)).digest("hex");
  writeFileSync(`${archive}.sha256`, `${digest}  ${basename(archive)}\n`);
  return archive;
});
