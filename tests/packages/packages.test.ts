/** Each package is installed from its file and run, outside the checkout and with no network. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";

import { pack, Profile } from "../editors/support/profile.ts";

function newUser(t: TestContext): Profile {
  const profile = new Profile();
  t.after(() => profile.remove());
  return profile;
}

function offline(profile: Profile, ...command: string[]): string {
  const asRoot = process.getuid?.() === 0;
  return profile.run("unshare", asRoot ? "--net" : "-cn", ...command);
}

function findsTheOverlap(profile: Profile, ...command: string[]): void {
  const args = ["check", "--semantic", "required", "--format", "json"];
  const report = JSON.parse(offline(profile, ...command, ...args)) as {
    diagnostics: { rule: string; path: string }[];
  };
  assert.deepEqual(
    report.diagnostics.filter(({ rule }) => rule === "overlap").map(({ path }) => path),
    ["pr-review/SKILL.md", "security-audit/SKILL.md"],
  );
  assert.throws(() => offline(profile, ...command, "check", "--fail-on", "high"), { status: 1 });
}

function installedNotices(folder: string): void {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const notice = files.find((file) => basename(file) === "NOTICE");
  const text = readFileSync(join(folder, notice!), "utf8");
  for (const part of [/all-MiniLM-L6-v2/, /^serde \d/m, /Permission is hereby granted/]) {
    assert.match(text, part);
  }
  assert.doesNotMatch(text, /^insta \d/m, "a crate that only tests use");
}

test("the release archive", (t) => {
  const profile = newUser(t);
  const archive = pack("archive", profile.base);
  execFileSync("sha256sum", ["--check", `${archive}.sha256`], { cwd: profile.base });
  profile.run("tar", "-xzf", archive, "-C", profile.home);
  const unpacked = join(profile.home, basename(archive, ".tar.gz"));
  findsTheOverlap(profile, join(unpacked, "skill-analyzer"));
  installedNotices(unpacked);
  for (const path of ["LICENSE", "editors/helix/languages.toml", "editors/nvim/lsp"]) {
    assert.ok(existsSync(join(unpacked, path)), path);
  }
});

test("the wheel, with uvx", (t) => {
  const profile = newUser(t);
  profile.env.UV_CACHE_DIR = join(profile.home, "uv");
  const wheel = pack("wheel", profile.base);
  findsTheOverlap(profile, "uvx", "--offline", "--from", wheel, "skill-analyzer");
  installedNotices(profile.env.UV_CACHE_DIR);
});

test("the npm packages, with npx", (t) => {
  const profile = newUser(t);
  profile.env.npm_config_cache = join(profile.home, "npm");
  const launcher = pack("npm", profile.base);
  const carrier = launcher.replace(/-(?=[\d.]+tgz$)/, `-${process.platform}-${process.arch}-`);
  const npx = ["npx", "--offline", "--yes", "--package", launcher];
  findsTheOverlap(profile, ...npx, "--package", carrier, "skill-analyzer");
  installedNotices(profile.env.npm_config_cache);

  assert.throws(() => offline(profile, ...npx, "skill-analyzer", "check"), {
    status: 2,
    stderr: /which holds the binary, is not installed/,
  });
});
