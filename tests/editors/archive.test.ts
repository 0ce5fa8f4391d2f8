import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { pack, Profile } from "./support/profile.ts";

test("the release archive's binary finds an overlap outside the checkout", (t) => {
  const profile = new Profile();
  t.after(() => profile.remove());
  const archive = pack("archive", profile.base);
  execFileSync("sha256sum", ["--check", `${archive}.sha256`], { cwd: profile.base });
  profile.run("tar", "-xzf", archive, "-C", profile.home);
  const unpacked = join(profile.home, basename(archive, ".tar.gz"));

  const args = ["check", "--semantic", "required", "--fail-on", "never", "--format", "json"];
  const report = JSON.parse(profile.run(join(unpacked, "skill-analyzer"), ...args)) as {
    diagnostics: { rule: string; path: string }[];
  };
  assert.deepEqual(
    report.diagnostics.filter(({ rule }) => rule === "overlap").map(({ path }) => path),
    ["pr-review/SKILL.md", "security-audit/SKILL.md"],
  );
  for (const path of ["LICENSE", "editors/helix/languages.toml", "editors/nvim/lsp"]) {
    assert.ok(existsSync(join(unpacked, path)), path);
  }
});
