/** What the page tells an author to do, and what it rests on. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launchChromium } from "../editors/support/chromium.ts";
import { open, reportOn, run, skillFiles, teamLibrary, workspace } from "./support.ts";

const browser = await launchChromium();
after(() => browser.close());

const OFF = "--semantic=off";

const STYLES: Record<string, (text: string) => string> = {
  unquoted: (text) => text,
  folded: (text) => `>-\n  ${text.replaceAll(". ", ".\n  ")}`,
};

for (const [style, write] of Object.entries(STYLES)) {
  test(`a fix that is copied or selected can replace a description that is ${style}`, async () => {
    const files = teamLibrary().map(([name, text]): [string, string] => [
      `skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${write(text.replaceAll(": ", " "))}\n---\n`,
    ]);
    const root = workspace(Object.fromEntries(files));
    const permissions = ["clipboard-read", "clipboard-write"];
    const { page, faults } = await open(browser, reportOn(root, OFF), { permissions });
    await page.getByRole("gridcell", { name: /^deploy and rollout/ }).click();

    const changes = await page.locator("dialog .file").all();
    assert.ok((await page.locator("dialog del").count()) > 0);
    for (const change of changes) {
      await change.getByRole("button", { name: "Copy YAML" }).click();
      await change.getByText("Copied").waitFor();
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      await change.locator("pre").selectText();
      const selected = await page.evaluate(() => getSelection()?.toString());
      assert.equal(selected?.trimEnd(), copied.trimEnd());

      const file = join(root, (await change.locator(".path").textContent()) ?? "");
      writeFileSync(file, readFileSync(file, "utf8").replace(/description:.*(?=---)/s, copied));
    }
    const checked = JSON.parse(run(root, "check", OFF, "--format=json")) as {
      skills: { handoffs: string[] }[];
      diagnostics: { rule: string }[];
    };
    assert.equal(checked.diagnostics.filter(({ rule }) => rule === "invalid-yaml").length, 0);
    assert.equal(checked.skills.filter((it) => it.handoffs.length > 0).length, changes.length);
    assert.deepEqual(faults, []);
  });
}

test("only a cell that has new wording is marked as having it", async () => {
  const root = workspace(skillFiles(teamLibrary()));
  const { page } = await open(browser, reportOn(root, OFF, "--top", "8"));
  await page.locator("#heatmap td.worded").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Copy YAML" }).first().waitFor();
  await page.keyboard.press("Escape");
  await page.locator("#conflicts .link").nth(8).click();
  assert.match((await page.locator("dialog pre").textContent()) ?? "", /^skill-analyzer compare /);
  assert.ok((await page.locator("#heatmap td.worded").count()) <= 2 * 8);
});

test("the page names its library, and warns when it is compared with another", async () => {
  const other = workspace(skillFiles([["tides", "Looks up tide times."]]));
  reportOn(other, OFF);
  const root = workspace(skillFiles(teamLibrary()));
  const { page } = await open(
    browser,
    reportOn(root, OFF, "--against", join(other, "report.html")),
  );
  assert.equal(await page.title(), "team-skills: skill report");
  assert.match((await page.locator(".warning").textContent()) ?? "", /no skill in common/);
  assert.match((await page.locator("#edits .after").textContent()) ?? "", /--against/);
});

test("the page names the commit that is checked out", async () => {
  const root = workspace(skillFiles([["tides", "Looks up tide times."]]));
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      encoding: "utf8",
    });
  git("init", "--quiet");
  git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", "Start");
  const { page } = await open(browser, reportOn(root, OFF));
  assert.equal(await page.locator("h1 code").textContent(), git("rev-parse", "HEAD").slice(0, 10));
});

test("an overlap and a failure are called predicted until a model has judged them", async () => {
  const tides = 'Looks up tide times for a harbour. Use when user says: "high water".';
  const root = workspace({
    ...skillFiles([
      ["tide-times", tides],
      ["tides", tides],
      ["bread", "Suggests bread recipes."],
    ]),
    "skills/bread/evals/eval_queries.json": JSON.stringify([
      { query: "my starter smells odd", should_trigger: true },
    ]),
  });
  const before = (await open(browser, reportOn(root, OFF))).page;
  assert.match((await before.locator("#conflicts tbody").textContent()) ?? "", /predicted/);
  assert.equal(await before.locator("#tests .empty").textContent(), "None is known to fail.");
  await before.locator("#tests summary", { hasText: "1 unverified hint" }).click();
  assert.equal(await before.locator("#tests .tag").textContent(), "unverified");

  run(root, "verify", OFF, "--questions", "questions.json");
  const { questions } = JSON.parse(readFileSync(join(root, "questions.json"), "utf8")) as {
    questions: { id: string; pairs?: string[][] }[];
  };
  const answers = questions.map(({ id, pairs }) => {
    const claims = pairs?.map((pair) => (pair.join().includes("bread") ? null : "is it high tide"));
    const numbered = (claims ?? ["tides"]).map((answer, at) => [at + 1, answer]);
    return { id, reply: JSON.stringify(Object.fromEntries(numbered)) };
  });
  writeFileSync(join(root, "answers.json"), JSON.stringify({ answers }));
  run(root, "verify", OFF, "--answers", "answers.json");

  const { page } = await open(browser, reportOn(root, OFF));
  assert.match((await page.locator("#tests tbody").textContent()) ?? "", /^fail.*tides \(judged\)/);
  await page.getByRole("gridcell", { name: /^tides and tide-times.*judged$/ }).click();
  await page.getByRole("dialog").getByText("A real model judged that both claim").waitFor();
});
