import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launchChromium } from "../editors/support/chromium.ts";
import { type Skills, open, report, teamLibrary } from "./support.ts";

const browser = await launchChromium();
after(() => browser.close());

const team = report(teamLibrary(), "off");

test("a cell opens both descriptions, with what they share and the fix", async () => {
  const { page, faults } = await open(browser, team);
  await page.getByRole("gridcell", { name: /^deploy and rollout/ }).click();
  const dialog = page.getByRole("dialog");
  const sides = dialog.locator(".sides").first().locator(".text");
  const described = new Map(teamLibrary());
  assert.deepEqual(await sides.allTextContents(), [
    described.get("deploy"),
    described.get("rollout"),
  ]);
  const phrase = "push to prod";
  assert.deepEqual(await sides.locator("mark.trigger").allTextContents(), [phrase, phrase]);
  assert.ok((await sides.locator("mark").allTextContents()).includes("service"));
  assert.match((await dialog.locator("ins").allTextContents()).join(""), /Do\s+NOT\s+activate\s+for:/);
  assert.deepEqual(faults, []);
});

test("the keyboard alone reaches a pair, and comes back to its cell", async () => {
  const { page } = await open(browser, team);
  await page.keyboard.press("/");
  await page.keyboard.type("conventional");
  const focused = () => page.locator(":focus").getAttribute("aria-label");
  for (let stops = 0; stops < 8 && !(await focused())?.includes("overlap"); stops++) {
    await page.keyboard.press("Tab");
  }
  assert.match((await focused()) ?? "", /^commit-message and git-commit: overlap \d+/);
  for (const key of ["ArrowDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.locator("dialog h2").textContent(), "commit-message and git-commit");
  await page.keyboard.press("Escape");
  assert.match((await focused()) ?? "", /^git-commit and commit-message/);
});

test("search, filters and a picked row narrow every section", async () => {
  const { page } = await open(browser, team);
  const pairs = () => page.locator("#conflicts tbody .link").allTextContents();
  await page.getByRole("searchbox").fill("CONVENTIONAL commit");
  assert.deepEqual(await pairs(), ["commit-message and git-commit"]);
  assert.equal(await page.getByRole("status").textContent(), "2 skills, 1 pair");
  assert.deepEqual(await page.locator("#duplicates q").allTextContents(), ["commit this"]);

  await page.getByRole("searchbox").fill("");
  await page.getByLabel("Overlap", { exact: true }).selectOption("50");
  const scores = await page.locator("#heatmap td[aria-label]:not(.filtered)").allTextContents();
  assert.ok(scores.length > 0 && scores.every((score) => Number(score) > 50));

  await page.getByRole("rowheader", { name: "pr-review" }).click();
  assert.ok((await pairs()).length > 0 && (await pairs()).every((it) => it.includes("pr-review")));
  await page.getByRole("searchbox").fill("no such words");
  assert.equal(await page.locator("#heatmap .empty").textContent(), "No pairs.");
});

test("the theme follows the system until it is switched, and a reload keeps the choice", async () => {
  const { page } = await open(browser, team, { colorScheme: "dark" });
  const ground = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  assert.equal(await ground(), "rgb(17, 20, 25)");
  await page.getByRole("button", { name: "Light / dark" }).click();
  assert.equal(await ground(), "rgb(245, 246, 248)");
  await page.reload();
  assert.equal(await ground(), "rgb(245, 246, 248)");
});

test("a skill's text stays text", async () => {
  const odd = `😀 Reads tide tables. </script><!--<script>alert(1)</script> <img src=x onerror=alert(2)> \`a\` | "b"\nUse when user says: "high water".`;
  const names = ["<b>tides</b>", "</script><i>"];
  const { page, faults } = await open(
    browser,
    report(
      names.map((name) => [name, odd]),
      "off",
    ),
  );
  await page.locator("#heatmap td[aria-label]").first().click();
  assert.equal(await page.locator("dialog h2").textContent(), names.join(" and "));
  assert.equal(await page.locator("dialog .text").first().textContent(), odd);
  assert.equal(await page.locator("dialog mark.trigger").first().textContent(), "high water");
  assert.equal(await page.locator("img, script:nth-of-type(3)").count(), 0);
  assert.deepEqual(faults, []);
});

test("the page of 3,000 skills is as small as any, and finds each of them", async () => {
  const word = (number: number) =>
    [...`${number}`].map((digit) => `${"bdfgklmnpr"[+digit]}a`).join("");
  const skills: Skills = Array.from({ length: 3000 }, (_, at) => {
    const [x, y, z] = [1, 2, 3].map((part) => word(part * 10_000 + (at >> 1)));
    return [`tool-${at}`, `Converts ${x} files to ${y} and ${z}. Use when user says: "${x} ${y}".`];
  });
  const { page, faults } = await open(browser, report(skills, "off"));
  assert.ok((await page.locator("*").count()) < 3000);
  await page.getByRole("button", { name: "Next" }).click();
  assert.match(
    (await page.locator(".pager span").textContent()) ?? "",
    /^Skills 31 to 60 of 3,000/,
  );
  await page.reload();
  assert.match((await page.locator(".pager span").textContent()) ?? "", /^Skills 31 to 60/);
  await page.getByRole("searchbox").fill("tool-2999");
  await page.locator("#heatmap td[aria-label]").first().click();
  assert.equal(await page.locator("dialog h2").textContent(), "tool-2998 and tool-2999");
  assert.deepEqual(faults, []);
});
