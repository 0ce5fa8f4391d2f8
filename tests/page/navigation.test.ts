/** Links, Back, reload, the search, and narrow screens. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import type { Locator, Page } from "playwright-core";

import { launchChromium } from "../editors/support/chromium.ts";
import { type Skills, open, report, reportOn, teamLibrary, workspace } from "./support.ts";

const browser = await launchChromium();
after(() => browser.close());

const team = report(teamLibrary(), "off");

const TIDES = 'Looks up tide times for a harbour. Use when user says: "high water", "low tide".';

/** Skills that all overlap, as lone digits don't tell names apart. */
const twins = (count: number): Skills =>
  Array.from({ length: count }, (_, at) => [
    `harbour-tide-tables-${[...`${at}`].join("-")}`,
    TIDES,
  ]);

const skillsListed = (page: Page) => page.locator("#skills .link").allTextContents();

/** Whether nothing else is drawn over the middle of an element. */
const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

test("a pair and a search survive a reload, and Back undoes them one at a time", async () => {
  const { page, faults } = await open(browser, team);
  const search = page.getByRole("searchbox");
  await search.pressSequentially("changelog");
  await page
    .locator("#conflicts")
    .getByRole("link", { name: "changelog and release-notes" })
    .click();
  await page.reload();
  assert.equal(await page.locator("dialog[open] h2").textContent(), "changelog and release-notes");
  assert.equal(await page.locator("input").inputValue(), "changelog");

  await page.getByRole("dialog").getByRole("link", { name: "release-notes" }).click();
  await page.goBack();
  await page.getByRole("heading", { name: "changelog and release-notes", exact: true }).waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(await search.inputValue(), "changelog");
  await page.goBack();
  await page
    .getByRole("status")
    .getByText(/^26 skills/)
    .waitFor();
  assert.equal(await search.inputValue(), "");
  assert.deepEqual(faults, []);
});

test("a link opens its pair in a new tab, or says that the pair is gone", async () => {
  const { page } = await open(browser, team);
  const link = page.locator("#conflicts .link").first();
  const other = (await open(browser, team + (await link.getAttribute("href")))).page;
  assert.equal(await other.locator("dialog[open] h2").textContent(), await link.textContent());
  await other.keyboard.press("Escape");
  assert.doesNotMatch(other.url(), /a=/);

  await other.goto(`${team}#a=skills/deploy/SKILL.md&b=skills/api-docs/SKILL.md`);
  await other.getByText("This pair isn’t in the report. It passes").waitFor();
});

test("a section's link keeps the search", async () => {
  const { page } = await open(browser, `${team}#search=commit`);
  await page.getByRole("link", { name: "duplicates" }).click();
  await page.reload();
  assert.equal(await page.getByRole("searchbox").inputValue(), "commit");
  assert.ok(await isInSight(page.locator("#duplicates h2")));
});

test("it works in a sandboxed frame, as a CI viewer may show it", async () => {
  const page = await browser.newPage();
  await page.setContent('<iframe sandbox="allow-scripts" width="1000" height="700"></iframe>');
  const html = readFileSync(new URL(team), "utf8");
  await page.locator("iframe").evaluate((frame, html) => frame.setAttribute("srcdoc", html), html);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Light / dark" }).click();
  await frame.getByRole("searchbox").fill("conventional");
  await frame.locator("#conflicts .link").click();
  assert.equal(
    await frame.locator("dialog[open] h2").textContent(),
    "commit-message and git-commit",
  );
});

test("an exact name comes first", async () => {
  const { page } = await open(browser, team);
  for (const name of ["deploy", "changelog", "rollout"]) {
    await page.getByRole("searchbox").fill(name);
    assert.equal((await skillsListed(page))[0], name);
  }
});

test("skills of one name are told apart, and found by their plugin", async () => {
  const root = workspace({ "list.txt": `[fishing] tides: ${TIDES}\n[sailing] tides: ${TIDES}\n` });
  const { page } = await open(browser, reportOn(root, "list.txt", "--semantic", "off"));
  assert.equal(
    await page.locator("#conflicts .link").textContent(),
    "fishing/tides and sailing/tides",
  );
  assert.deepEqual(await page.getByRole("rowheader").allTextContents(), [
    "fishing/tides",
    "sailing/tides",
  ]);
  for (const query of ["sailing/tides", "sailing:tides"]) {
    await page.getByRole("searchbox").fill(query);
    assert.deepEqual(await skillsListed(page), ["sailing/tides"]);
  }
});

test("Korean is found in either Unicode form, and marked in whole words", async () => {
  const text = "항구의 조석표를 조회하고 만조 시간을 알려줍니다.";
  const skills: Skills = [
    ["tides", text],
    ["tide-times", text.normalize("NFD")],
  ];
  const { page } = await open(browser, report(skills, "off"));
  for (const form of ["NFC", "NFD"]) {
    await page.getByRole("searchbox").fill("조석표".normalize(form));
    assert.equal((await skillsListed(page)).length, 2);
  }
  await page.locator("#conflicts .link").click();
  const marks = await page.locator("dialog .text mark").allTextContents();
  const words = marks.flatMap((mark) => mark.normalize().split(" "));
  assert.ok(words.length > 0);
  for (const word of words) assert.ok(text.split(/[ .]/).includes(word), word);
});

test("a pair between two rivals of a match is still drawn", async () => {
  const { page } = await open(browser, `${report(twins(3), "off")}#search=tables-0`);
  assert.equal(await page.getByRole("status").textContent(), "1 skill, 2 pairs");
  const cell = page.getByRole("gridcell", { name: /tables-1 and .*tables-2/ });
  assert.match((await cell.textContent()) ?? "", /^\d+$/);
});

test("an overlap filter holds for clusters and skills too", async () => {
  const { page } = await open(browser, team);
  const worst = async () =>
    (await page.locator(".cluster h3").allTextContents()).map((it) => Number(/\d+$/.exec(it)));
  const floor = Math.min(...(await worst()));
  await page.goto(`${team}#above=${floor}`);
  await page.reload();
  const left = await worst();
  assert.ok(left.length > 0 && left.every((overlap) => overlap > floor));
  assert.doesNotMatch((await page.getByRole("status").textContent()) ?? "", /^26 skills/);
});

for (const width of [390, 800]) {
  test(`at ${width} px nothing covers a heading, the focused cell or its labels`, async () => {
    const viewport = { width, height: 700 };
    const { page } = await open(browser, report(twins(24), "off"), { viewport });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await page.getByRole("link", { name: "conflicts" }).click();
    assert.ok(await isInSight(page.locator("#conflicts h2")));

    await page.locator("#heatmap [tabindex='0']").focus();
    const moves = [
      ["End", 1],
      ["ArrowDown", 23],
      ["ArrowLeft", 20],
      ["ArrowUp", 23],
    ] as const;
    for (const [key, times] of moves) {
      for (let at = 0; at < times; at++) await page.keyboard.press(key);
      assert.ok(await isInSight(page.locator(":focus")), key);
      assert.ok(await isInSight(page.locator("#heatmap tr:focus-within th")), key);
    }
  });
}
