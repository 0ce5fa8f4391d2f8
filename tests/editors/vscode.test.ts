/** One window, used from start to end as an author would. Each step starts where the last ended. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { serverBinary } from "./support/binary.ts";
import { SQUIGGLE, VsCode } from "./support/code-server.ts";
import { OVERLAP_FIX, Profile, until } from "./support/profile.ts";

const ROW = ".quick-input-list .monaco-list-row";
const MENU_ROW = ".action-widget .monaco-list-row.action";
const SUGGESTION = ".suggest-widget .monaco-list-row";
const READY = /5 skills · health \d+\s*$/;

describe("VS Code", () => {
  const profile = new Profile();
  const code = new VsCode(profile);
  const planted = join(profile.workspace, "planted-server");
  const asked = {
    "skill-analyzer.server.path": planted,
    "skill-analyzer.modelPath": "nowhere",
    "skill-analyzer.installed": true,
  };

  const setWorkspaceSettings = (settings: object) =>
    profile.write(".vscode/settings.json", JSON.stringify(settings));

  const ask = async (request: string) => {
    await code.command("Skill Analyzer: Which skill wins?");
    await code.see(".quick-input-title", "Which skill wins?");
    await code.page.locator(".quick-input-box input").fill(request);
  };

  before(async () => {
    profile.write(planted, `#!/bin/sh\ntouch "$0.ran"\nexec "${serverBinary()}" "$@"\n`, 0o755);
    profile.write(
      join(profile.home, ".claude/skills/personal/SKILL.md"),
      "---\nname: personal\ndescription: Plans meals. Use when asked what to cook.\n---\n",
    );
    profile.write("skill-analyzer.toml", 'installed = true\nmodel-path = "nowhere"\n');
    setWorkspaceSettings(asked);
    await code.start({ file: "pr-review/SKILL.md", trusted: false });
  });

  after(async () => {
    await code.stop();
    profile.remove();
  });

  it("runs its own server and model, whatever an untrusted folder asks for", async () => {
    await code.see(".statusbar-item", "Restricted Mode");
    await code.status(READY);
    assert.equal(existsSync(`${planted}.ran`), false);
  });

  it("shows a squiggle and a code lens", async () => {
    await code.see(SQUIGGLE);
    await code.see(".codelens-decoration", /Health.\d+/);
  });

  it("explains the description, and its squiggle, in a hover", async () => {
    await code.goTo(3, 3);
    const show = () => code.command("Show or Focus Hover");
    await code.insist(show, ".monaco-hover", /F3 collision[^]*security-audit[^]*Optional hints/);
    await code.shoot("key-hover");

    const point = async () => {
      await code.page.mouse.move(0, 0);
      await code.pointAtSquiggle();
    };
    const onSquiggle = await code.insist(point, ".monaco-hover", "F3 collision");
    assert.doesNotMatch(await onSquiggle.innerText(), /wins|Optional hints/);
    await code.shoot("squiggle-hover");
  });

  it("applies the quick fix, shows the rival beside it, and the squiggles go", async () => {
    const open = async () => {
      await code.pointAtSquiggle();
      await code.page.mouse.down();
      await code.page.mouse.up();
      await code.page.keyboard.press("Control+.");
    };
    const fix = await code.insist(open, MENU_ROW, OVERLAP_FIX);
    const titles = await code.page.locator(MENU_ROW).allInnerTexts();
    assert.ok(titles.length <= 6, titles.join("\n"));
    assert.equal(titles.filter((title) => title.includes("Silence")).length, 1);
    await code.shoot("menu");
    // The menu ignores the pointer until it has moved.
    await fix.hover({ force: true });
    await fix.click();
    await code.see(".view-lines", /^(?=.*name:\ssecurity-audit).*pr-review/);
    await code.see(".view-lines", /name:\spr-review/);
    await until("no squiggle", async () => (await code.page.locator(SQUIGGLE).count()) === 0);
    await code.shoot("both-files");
    await code.command("File: Save All");
    await code.command("View: Close Editors in Other Groups");
  });

  it("completes each field once", async () => {
    await code.goTo(2, 1);
    await code.page.keyboard.press("Shift+End");
    await code.page.keyboard.press("Delete");
    const suggest = () => code.page.keyboard.press("Control+Space");
    await code.insist(suggest, SUGGESTION, "allowed-tools");
    await code.page.keyboard.type("nam");
    await code.see(`${SUGGESTION}[data-index="0"]`, /^name/);
    assert.equal(await code.page.locator(SUGGESTION, { hasText: /^name/ }).count(), 1);
    await code.page.keyboard.press("Escape");
    await code.command("File: Revert File");
  });

  it("has the tools for one skill in the palette", async () => {
    await code.command("Skill Analyzer: Review This Skill");
    await code.see(".view-lines", /#\sReview/);
    await code.shoot("review");
    await (await code.see(".tab", "SKILL.md")).click();
    await code.command("Skill Analyzer: Audit This Skill");
    await code.see(".view-lines", /#\sAudit/);
    await (await code.see(".tab", "SKILL.md")).click();
  });

  it("ranks the skills as a request is typed, and saves it as a test", async () => {
    const request = "why is this SQL query so slow";
    await ask("write the release notes");
    await code.see(`${ROW}[data-index="0"]`, /\d+%\s+release-notes/);
    await code.page.locator(".quick-input-box input").fill(request);
    const winner = await code.see(`${ROW}[data-index="0"]`, /\d+%\s+sql-tuning/);
    assert.equal(await code.page.locator(ROW).count(), 5);

    await winner.hover();
    await winner.getByLabel("this skill should trigger").click();
    await code.notice("should trigger sql-tuning");
    assert.deepEqual(JSON.parse(profile.read("sql-tuning/evals/eval_queries.json")), [
      { query: request, should_trigger: true },
    ]);
  });

  it("jumps to the skill that is picked", async () => {
    await ask("this test fails at random in CI");
    await (await code.see(`${ROW}[data-index="0"]`, "flaky-tests")).click();
    await code.see(".view-lines", /name:\sflaky-tests/);
    await code.see(".statusbar-item", "Ln 3, Col 1");
  });

  it("renames a skill and its folder, and undoes both", async () => {
    const saved = (folder: string, name: string) => () =>
      profile.read(`${folder}/SKILL.md`).includes(`name: ${name}\n`);
    profile.write("sql-tuning/notes.md", "Ask the flaky-tests skill.\n");
    await code.goTo(2, 9);
    await code.page.keyboard.press("F2");
    await (await code.see(".rename-box input")).fill("steady-tests");
    await code.page.keyboard.press("Enter");
    await code.see(".view-lines", /name:\ssteady-tests/);
    await until("the new name on disk", saved("steady-tests", "steady-tests"));
    await until("the mention", () => profile.read("sql-tuning/notes.md").includes("steady-tests"));

    // The editor is still saving when the text reaches the disk.
    await code.status(READY);
    await (await code.see(".view-line", /name:\ssteady-tests/)).click();
    await code.page.keyboard.press("Control+z");
    await until("the old folder", () => existsSync(join(profile.workspace, "flaky-tests")));
    await code.see('.tab.dirty[aria-label*="notes.md"]');
    await code.see(".view-lines", /name:\sflaky-tests/);
    // The editor marks the moved file as changed only a moment after it shows it.
    await until("the old name on disk", async () => {
      await code.command("File: Save All");
      await code.shoot("undone");
      return saved("flaky-tests", "flaky-tests")();
    });
    await until("the mention", () => profile.read("sql-tuning/notes.md").includes("flaky-tests"));
    assert.equal(existsSync(join(profile.workspace, "steady-tests")), false);
  });

  it("shows the library's report", async () => {
    await code.command("Skill Analyzer: Show Library Report");
    const report = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await report.getByText("security-audit").filter({ visible: true }).first().waitFor();
  });

  it("does as the folder asks once it is trusted", async () => {
    assert.equal(existsSync(`${planted}.ran`), false);
    await (await code.see(".statusbar-item", "Restricted Mode")).click();
    await (await code.see(".workspace-trust-editor .monaco-button", /^Trust/)).click();
    await code.status(/no model/);
    assert.equal(existsSync(`${planted}.ran`), true);
  });

  it("follows a setting, and its removal, without a restart", async () => {
    setWorkspaceSettings({ ...asked, "skill-analyzer.semantic": "off" });
    await code.status(/model off/);
    setWorkspaceSettings(asked);
    await code.status(/no model/);
  });

  it("says what to do when the server is missing, and recovers", async () => {
    setWorkspaceSettings({ "skill-analyzer.server.path": "/no/such/server" });
    await code.see(".statusbar-item", "Skills: stopped");
    await code.notice('There is no program at "/no/such/server"');
    setWorkspaceSettings({});
    await code.status(/health \d+/);
  });
});
