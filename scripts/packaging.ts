/** What the packaging scripts share. */

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

export const repository = resolve(import.meta.dirname, "..");

/** This platform, as VS Code names it. */
export const platform = `${process.platform}-${process.arch}`;

export const PLATFORMS = [
  "linux-x64",
  "linux-arm64",
  "darwin-x64",
  "darwin-arm64",
  "win32-x64",
] as const;

export const SUMMARY = "A language server and linter for agent skills";

const PROGRAM = process.platform === "win32" ? "skill-analyzer.exe" : "skill-analyzer";

export interface Job {
  version: string;
  /** An empty folder, removed afterwards. */
  stage: string;
  /** The folder for the result. */
  out: string;
  copyServerTo: (folder: string) => void;
}

/**
 * Runs a packaging script and prints the path of each file that it made. `--binary FILE` takes a
 * server that is already built, and `--out FOLDER` replaces `dist`.
 */
export async function runPackager(pack: (job: Job) => string | Promise<string>): Promise<void> {
  const stage = mkdtempSync(join(tmpdir(), "skill-analyzer-"));
  try {
    const options = { binary: { type: "string" }, out: { type: "string" } } as const;
    const { values } = parseArgs({ options });
    const binary = values.binary === undefined ? buildServer() : resolve(values.binary);
    const banner = execFileSync(binary, ["--version"], { encoding: "utf8" });
    const version = /^skill-analyzer (\S+)/.exec(banner)?.[1];
    if (!version) throw new Error(`${binary} is not skill-analyzer`);
    const out = resolve(values.out ?? join(repository, "dist"));
    mkdirSync(out, { recursive: true });
    const copyServerTo = (folder: string) => {
      mkdirSync(folder, { recursive: true });
      copyFileSync(binary, join(folder, PROGRAM));
      chmodSync(join(folder, PROGRAM), 0o755);
    };
    console.log(await pack({ version, stage, out, copyServerTo }));
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  } finally {
    rmSync(stage, { recursive: true });
  }
}

function buildServer(): string {
  const args = ["build", "--release", "--locked", "--package", "skill-analyzer"];
  execFileSync("cargo", args, { cwd: repository, stdio: "inherit" });
  return resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "release", PROGRAM);
}
