/** Makes a report page with the real binary, and opens it in Chromium. */

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { Browser, BrowserContextOptions, Page } from "playwright-core";

import { serverBinary } from "../editors/support/binary.ts";

export type Skills = [name: string, description: string][];

const scratch = mkdtempSync(join(tmpdir(), "skill-report-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function teamLibrary(): Skills {
  const text = readFileSync(join(import.meta.dirname, "library.txt"), "utf8");
  return [...text.matchAll(/^([\w-]+): (.+)$/gm)].map(([, name, rest]) => [name!, rest!]);
}

/** The address of the page for a workspace of these skills. */
export function report(skills: Skills, semantic: "off" | "required"): string {
  const root = mkdtempSync(join(scratch, "library-"));
  for (const [at, [name, description]] of skills.entries()) {
    const folder = join(root, "skills", /^[\w-]+$/.test(name) ? name : `odd-${at}`);
    const head = `name: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "SKILL.md"), `---\n${head}\n---\n`);
  }
  const out = join(root, "report.html");
  const flags = ["--root", root, "--semantic", semantic, "--format", "html", "--out", out];
  execFileSync(serverBinary(), ["report", ...flags]);
  return pathToFileURL(out).href;
}

/** `faults` gathers every script error, broken policy, pop-up and request for anything else. */
export async function open(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<{ page: Page; faults: string[] }> {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(dialog.message());
    void dialog.dismiss();
  });
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
