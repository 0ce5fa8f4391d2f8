import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { program, repository } from "./support/binary.ts";
import { OVERLAP_FIX, Profile, until } from "./support/profile.ts";
import { Terminal } from "./support/terminal.ts";

/** The steps of docs/editors.md. */
const SET_UP = `cd "$0"
mkdir -p ~/.config/helix
cat editors/helix/languages.toml >> ~/.config/helix/languages.toml
cp -R editors/helix/runtime ~/.config/helix/`;

/** The count of warnings or errors in the status line. */
const COUNT = /● \d/;

describe("Helix", () => {
  const profile = new Profile();
  let helix: Terminal;

  /** Runs a `:` command. */
  const run = (command: string) => helix.press(`:${command}`, "Enter");

  before(() => {
    profile.installServer();
    profile.run("sh", "-ec", SET_UP, repository);
    profile.write(
      join(profile.home, ".config/helix/config.toml"),
      '[editor.statusline]\nright = ["diagnostics", "file-type"]\n',
    );
    helix = new Terminal(profile, [program("hx"), "pr-review/SKILL.md"]);
  });

  after(() => {
    helix.close();
    profile.remove();
  });

  it("keeps the highlighting of Markdown and YAML", async () => {
    await helix.see(/# Pull request review/);
    // A word in the default colour follows code 39; a highlighted one follows code 38.
    const coloured = helix.screen({ colours: true }).replaceAll("\x1b[49m", "");
    assert.match(coloured, /\[38;[\d;]+mPull/);
    assert.match(coloured, /\[38;[\d;]+mname/);
    assert.match(coloured, /\[39mRead/);
  });

  it("shows a squiggle that names the rival", async () => {
    await helix.see(COUNT);
    // The list of findings opens on the worst, and Enter goes to it.
    helix.press("Space", "d");
    await helix.see(/overlap/);
    helix.press("Enter");
    await helix.see(/security-audit[^]*\(overlap\)/);
  });

  it("explains the description in a hover", async () => {
    helix.press("3G", "gs");
    await helix.see(/optional hints/);
    assert.doesNotMatch(helix.screen(), /T\d:/);
    helix.shoot("helix-key");
    helix.press("Space", "k");
    await helix.see(/F3 collision[^]*T6:/);
    helix.shoot("helix-hover");
    helix.press("C-c");
    await helix.until("no hover", (screen) => !screen.includes("F3"));
  });

  it("applies the quick fix, and shows both files", async () => {
    // The whole frontmatter is selected, wherever in it the finding is.
    helix.press("gg", "6x", "Space", "a");
    await helix.until("the quick fix", (screen) => screen.includes(OVERLAP_FIX));
    helix.shoot("helix-menu");
    helix.press("Enter");
    await helix.see(/Do\s+NOT/);
    await helix.see(/name: pr-review.*name: security-audit/);
    helix.shoot("helix-both-files");
    await helix.until("no warning", (screen) => !COUNT.test(screen));
    run("write-all");
    await until("the rival to be saved", () =>
      /Do\s+NOT\s+activate\s+for:/.test(profile.read("security-audit/SKILL.md")),
    );
    helix.press("C-w", "o");
  });

  it("squiggles a trigger test that will fail", async () => {
    const tests = [{ query: "why is this SQL query so slow", should_trigger: true }];
    profile.write("flaky-tests/evals/triggers.json", JSON.stringify(tests));
    run("open flaky-tests/evals/triggers.json");
    // A failure that is only predicted is a hint, which shows in the gutter alone.
    await helix.see(/^● +1 +\[[^]*skill-tests-json/m);
    helix.press("]d");
    await helix.see(/sql-tuning/);
  });

  it("renames a skill and its folder", async () => {
    run("open release-notes/SKILL.md");
    await helix.see(/name: release-notes/);
    helix.press("2G", "gs", "Space", "r");
    await helix.see(/rename-to:/);
    helix.press("C-u", "changelog", "Enter");
    // Helix keeps the old path's buffer, and makes the edit in a new one.
    await until("the new folder", () => profile.read("changelog/SKILL.md") !== "");
    run("open changelog/SKILL.md");
    await helix.see(/name: changelog/);
    run("write-all");
    await until("the new name on disk", () =>
      profile.read("changelog/SKILL.md").includes("name: changelog\n"),
    );
  });

  it("leaves other files their own languages", async () => {
    for (const [file, language] of [
      ["README.md", "markdown"],
      ["evals/results.json", "json"],
      ["deploy/trigger.yaml", "yaml"],
    ]) {
      run(`open ${file}`);
      await helix.see(new RegExp(`${file} +${language} *$`, "m"));
    }
  });
});
