import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";

import { serverBinary } from "../../editors/support/binary.ts";
import { requireIsolation } from "./isolation.ts";
import { type Host, MockServer, type Model, type ModelRequest, script } from "./model.ts";

const DEADLINE_MS = 120_000;
const KEY = "made-up-key";

/** Texts by path. */
export type Files = Record<string, string>;

export interface RunOptions {
  /** Answers each request that reaches the mock. By default it says "Done." */
  model?: Model;
  /** Standard input. A stream lets the user type while the agent works. */
  input?: string | Readable;
  env?: Record<string, string>;
}

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
  /** What reached the model during this run. */
  requests: ModelRequest[];
}

/**
 * A new user with a repository, the real `claude` and `codex` on their `PATH`, and a mock model
 * behind both. The disk isn't isolated, so give a host only files that the tests wrote.
 */
export class Rig {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), "rig-")));
  readonly home = join(this.base, "home");
  readonly workspace = join(this.base, "project");
  /** The whole environment of every program that is run. */
  readonly env: Record<string, string> = {};
  private readonly server = new MockServer();

  private constructor() {}

  /** Runs `use` with a rig whose workspace has these files, and then removes the rig. */
  static async with<T>(files: Files, use: (rig: Rig) => Promise<T>): Promise<T> {
    requireIsolation();
    const rig = new Rig();
    try {
      rig.setUp(await rig.server.listen());
      rig.write(files);
      return await use(rig);
    } finally {
      rig.server.close();
      rmSync(rig.base, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** A path is relative to the workspace, or absolute. */
  write(files: Files): void {
    for (const [path, content] of Object.entries(files)) {
      const file = resolve(this.workspace, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }

  /** Gives a host one request, with no terminal. */
  ask(host: Host, request: string, flags: string[] = [], options: RunOptions = {}): Promise<Run> {
    return host === "codex"
      ? this.run("codex", ["exec", ...flags, request], options)
      : this.run("claude", ["-p", request, ...flags], options);
  }

  /** Runs the binary under test, which finds the hosts on its `PATH`. */
  analyzer(args: string[], options: RunOptions = {}): Promise<Run> {
    return this.run(serverBinary(), args, options);
  }

  /** Runs a program in the workspace, and ends whatever it leaves running. One run at a time. */
  async run(program: string, args: string[], options: RunOptions = {}): Promise<Run> {
    this.server.model = options.model ?? script();
    const earlier = this.server.requests.length;
    const child = spawn(program, args, {
      cwd: this.workspace,
      env: { ...this.env, ...options.env },
      detached: true,
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    // A program may exit without reading its input.
    child.stdin.on("error", () => {});
    Readable.from(options.input ?? "").pipe(child.stdin);
    const [status, stdout, stderr] = await Promise.all([
      once(child, "exit")
        .then(() => child.exitCode)
        .finally(() => killGroup(child.pid)),
      text(child.stdout),
      text(child.stderr),
    ]);
    if (this.server.errors.length > 0) throw this.server.errors[0];
    return { status, stdout, stderr, requests: this.server.requests.slice(earlier) };
  }

  private setUp(modelUrl: string): void {
    const bin = join(this.base, "bin");
    const temporary = join(this.base, "tmp");
    // A repository's root ends each host's search for skills in the folders above.
    const git = ["objects", "refs"].map((folder) => join(this.workspace, ".git", folder));
    for (const folder of [bin, temporary, ...git]) mkdirSync(folder, { recursive: true });
    for (const name of ["claude", "codex"]) {
      // This throws for a host that isn't installed, so that no other copy is found in its place.
      const installed = realpathSync(`${process.env.HOSTS_PREFIX}/node_modules/.bin/${name}`);
      symlinkSync(installed, join(bin, name));
    }
    symlinkSync(process.execPath, join(bin, "node"));
    this.write({
      ".git/HEAD": "ref: refs/heads/main\n",
      [join(this.home, ".codex/config.toml")]: codexConfig(modelUrl),
    });
    Object.assign(this.env, {
      PATH: `${bin}:/usr/bin:/bin`,
      HOME: this.home,
      TMPDIR: temporary,
      HF_HUB_OFFLINE: "1",
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      MOCK_MODEL_KEY: KEY,
    });
  }
}

/** The text of a `SKILL.md`. `fields` holds further lines of frontmatter. */
export function skill(name: string, description: string, fields = "", body = "Do it."): string {
  const lines = [`name: ${name}`, `description: ${description}`, fields].filter(Boolean);
  return `---\n${lines.join("\n")}\n---\n\n${body}\n`;
}

function codexConfig(modelUrl: string): string {
  return `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
env_key = "MOCK_MODEL_KEY"
wire_api = "responses"
`;
}

function killGroup(leader: number | undefined): void {
  if (leader === undefined) return;
  try {
    process.kill(-leader, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
