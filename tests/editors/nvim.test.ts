import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, it, type TestContext } from "node:test";

import { program, repository } from "./support/binary.ts";
import { Profile } from "./support/profile.ts";

/** The steps of docs/editors.md for no plugin manager. */
const COPY = `cd "$0"
mkdir -p ~/.config/nvim/pack/skills/start
cp -R editors/nvim ~/.config/nvim/pack/skills/start/skill-analyzer`;
const SETUP = "require('skill-analyzer').setup()";

/** The lines of docs/editors.md for `vim.pack`, which would otherwise ask before it clones. */
const withPack = (url: string) => `vim.pack.add({ '${url}' }, { confirm = false })
vim.opt.runtimepath:append(vim.pack.get({ 'skill-analyzer' })[1].path .. '/editors/nvim')
${SETUP}`;

function newProfile(t: TestContext): Profile {
  const profile = new Profile();
  t.after(() => profile.remove());
  profile.installServer();
  return profile;
}

/** Runs one script of `nvim/` after the user's `init.lua`. */
function play(profile: Profile, init: string, script: string): void {
  const initFile = join(profile.home, ".config/nvim/init.lua");
  profile.write(initFile, init);
  profile.env.LUA_PATH = `${import.meta.dirname}/nvim/?.lua;;`;
  const file = join(import.meta.dirname, "nvim", `${script}.lua`);
  const output = profile.run(program("nvim"), "--headless", "-n", "-u", initFile, "-l", file);
  assert.match(output, /^finished$/m);
}

describe("Neovim", () => {
  for (const [script, title, init] of [
    ["overlap", "shows a squiggle, lens and hover, and the quick fix clears both files", SETUP],
    ["files", "attaches to skills and their trigger tests, and to nothing else", SETUP],
    ["commands", "ranks a request, and saves it as a test", SETUP],
    ["rename", "renames a skill and its folder, saved or not", SETUP],
    [
      "health",
      "reports the server, its settings and its absence in :checkhealth",
      "require('skill-analyzer').setup({ settings = { ['skill-analyzer'] = { semantic = 'off' } } })",
    ],
  ] as const) {
    it(title, (t) => {
      const profile = newProfile(t);
      profile.run("sh", "-ec", COPY, repository);
      play(profile, init, script);
    });
  }

  it("installs from a Git repository with vim.pack", (t) => {
    const profile = newProfile(t);
    const origin = join(profile.base, "skill-analyzer");
    cpSync(join(repository, "editors/nvim"), join(origin, "editors/nvim"), { recursive: true });
    const git = (...args: string[]) => profile.run("git", "-C", origin, ...args);
    git("init");
    git("add", ".");
    git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Plugin");
    play(profile, withPack(`file://${origin}`), "overlap");
  });
});
