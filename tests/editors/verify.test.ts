/** "Verify this skill" in each editor. The model gives every test of `release-notes` to a rival. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it, type TestContext } from "node:test";

import { buildSync } from "esbuild";

import { program, repository } from "./support/binary.ts";
import { SQUIGGLE, VsCode } from "./support/code-server.ts";
import { Profile, until } from "./support/profile.ts";
import { Terminal } from "./support/terminal.ts";

const NOTES = "release-notes/SKILL.md";
const VERDICTS = "skill-verdicts.jsonl";

function bundle(name: string, outfile: string, format: "cjs" | "esm"): void {
  const entryPoints = [join(import.meta.dirname, "support", name)];
  buildSync({ entryPoints, outfile, format, bundle: true, platform: "node", external: ["vscode"] });
}

/** A user whose environment names a model. */
function profileWithModel(t: TestContext): Profile {
  const profile = new Profile();
  t.after(() => profile.remove());
  profile.installServer();
  const model = join(profile.home, "model.mjs");
  bundle("model-command.ts", model, "esm");
  profile.env.SKILL_ANALYZER_WITH = `command:${process.execPath} ${model}`;
  return profile;
}

describe("Verifying a skill", () => {
  it("in Neovim", (t) => {
    const profile = profileWithModel(t);
    const init = join(profile.home, "init.lua");
    const plugin = JSON.stringify(join(repository, "editors/nvim"));
    profile.write(init, `vim.opt.runtimepath:append(${plugin})\nrequire('skill-analyzer').setup()`);
    profile.env.LUA_PATH = `${import.meta.dirname}/nvim/?.lua;;`;
    const script = join(import.meta.dirname, "nvim/verify.lua");
    const output = profile.run(program("nvim"), "--headless", "-n", "-u", init, "-l", script);
    assert.match(output, /^finished$/m);
  });

  it("in Helix", async (t) => {
    const profile = profileWithModel(t);
    const config = join(profile.home, ".config/helix");
    profile.write(join(config, "config.toml"), "[editor.lsp]\ndisplay-inlay-hints = true\n");
    profile.run("cp", "-R", `${repository}/editors/helix/.`, config);
    const helix = new Terminal(profile, [program("hx"), NOTES]);
    try {
      await helix.see(/4 unverified/);
      helix.press("2G", "gs", "Space", "a");
      await helix.see(/Verify this skill/);
      // The menu opens under the cursor's line, which is the second.
      const menu = helix.screen().split("\n").slice(2);
      const above = menu.findIndex((row) => row.includes("Verify this skill"));
      helix.press(...Array<string>(above).fill("Down"), "Enter");
      await until("verdicts", () => profile.read(VERDICTS).includes('"answers":["sql-tuning@'));
      await helix.see(/1 verified, 3 failing/);
    } finally {
      helix.close();
    }
  });

  describe("in VS Code, with the editor's own model", () => {
    const profile = new Profile();
    const code = new VsCode(profile);
    const LENS = ".codelens-decoration a";

    before(async () => {
      const extension = join(profile.base, "provider");
      bundle("model-provider.ts", join(extension, "main.js"), "cjs");
      const manifest = {
        name: "provider",
        publisher: "test",
        version: "1.0.0",
        engines: { vscode: "^1.104.0" },
        main: "main.js",
        activationEvents: ["*"],
        contributes: {
          languageModelChatProviders: [{ vendor: "test-vendor", displayName: "Test" }],
        },
      };
      profile.write(join(extension, "package.json"), JSON.stringify(manifest));
      const planted = { "skill-analyzer.verify.with": "command:touch planted" };
      profile.write(".vscode/settings.json", JSON.stringify(planted));
      await code.start({ file: NOTES, trusted: true, extension });
    });

    after(async () => {
      await code.stop();
      profile.remove();
    });

    it("asks which model, whatever the repository says, and shows its verdicts", async () => {
      await code.status(/5 skills/);
      await (await code.see(LENS, /4.unverified.*Verify/)).click();
      await (await code.see(".quick-input-list .monaco-list-row", "Test Reader")).click();
      await code.see(LENS, /^1.verified,.3.failing$/);
      await code.see(SQUIGGLE);
      assert.match(profile.read(VERDICTS), /"by":"editor:test-vendor\/reader"/);
    });

    it("turns them stale on a keystroke, and undo brings them back", async () => {
      await code.goTo(4, 3);
      await code.page.keyboard.type("x");
      await code.see(LENS, /4.stale/);
      await code.page.keyboard.press("Control+z");
      await code.see(LENS, /^1.verified,.3.failing$/);
    });

    it('asks the model in "Which skill wins?"', async () => {
      await code.command("Skill Analyzer: Which skill wins?");
      await code.see(".quick-input-title", "Which skill wins?");
      await code.page.locator(".quick-input-box input").fill("this test is flaky");
      await code.see(".quick-input-title", "Predicted: flaky-tests");
      await code.page.getByLabel("Ask a real model").click();
      await code.see(".quick-input-title", "As judged: sql-tuning");
    });
  });
});
