import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { repository, serverBinary } from "./binary.ts";

/** Long, because a busy machine is slow. A test that passes never waits it out. */
export const PATIENCE_MS = 180_000;

/** The title of the quick fix that settles the example's overlap. */
export const OVERLAP_FIX = 'Leave "a code review" to pr-review';

/** An empty home folder, and a repository that holds the example library. */
export class Profile {
  readonly base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skill-editor-")));
  readonly home = join(this.base, "home");
  readonly workspace: string;
  readonly env: NodeJS.ProcessEnv;

  /** The default folder name has characters that each editor spells differently in a URI. */
  constructor(folder = "my skills [é]") {
    this.workspace = join(this.base, folder);
    fs.mkdirSync(this.home);
    fs.cpSync(join(repository, "fixtures/example"), this.workspace, { recursive: true });
    const inherited = Object.entries(process.env).filter(
      ([name]) =>
        !/^(CLAUDE_CONFIG_DIR|CODEX_HOME|SKILL_ANALYZER_WITH|NVIM|VIM|VSCODE_|TMUX|NODE_TEST)/.test(
          name,
        ),
    );
    this.env = {
      ...Object.fromEntries(inherited),
      HOME: this.home,
      XDG_CONFIG_HOME: join(this.home, ".config"),
      XDG_DATA_HOME: join(this.home, ".local/share"),
      XDG_STATE_HOME: join(this.home, ".local/state"),
      XDG_CACHE_HOME: join(this.home, ".cache"),
      LANG: "C.UTF-8",
    };
    this.run("git", "init", "--quiet");
  }

  /** Puts the server on `PATH`, as installing it would. */
  installServer(): void {
    const bin = join(this.home, "bin");
    fs.mkdirSync(bin);
    fs.symlinkSync(serverBinary(), join(bin, "skill-analyzer"));
    this.env.PATH = `${bin}:${this.env.PATH}`;
  }

  /** Runs a program in the workspace, and throws with its output if it fails. */
  run(program: string, ...args: string[]): string {
    const options = { cwd: this.workspace, env: this.env, timeout: 5 * PATIENCE_MS };
    return execFileSync(program, args, { ...options, encoding: "utf8", stdio: "pipe" });
  }

  /** A file's text, by its path from the workspace; empty if there is no such file. */
  read(path: string): string {
    const file = join(this.workspace, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  }

  /** Writes a file, by its path from the workspace or an absolute one. */
  write(path: string, text: string, mode?: number): void {
    const file = path.startsWith("/") ? path : join(this.workspace, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode });
  }

  remove(): void {
    fs.rmSync(this.base, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Polls until `ready` holds. `what` says what was expected, if it never does. */
export async function until(
  what: string | (() => string),
  ready: () => boolean | Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await ready())) {
    if (Date.now() > deadline) {
      throw new Error(`gave up waiting for ${typeof what === "string" ? what : what()}`);
    }
    await sleep(100);
  }
}

/** Runs a packaging script on the binary under test, and returns the last file that it made. */
export function pack(script: "archive" | "vsix" | "wheel" | "npm", out: string): string {
  const args = ["run", "--silent", script, "--", "--binary", serverBinary(), "--out", out];
  const output = execFileSync("npm", args, { cwd: repository, encoding: "utf8" });
  return output.trimEnd().split("\n").at(-1) ?? "";
}
