/** Makes a report page with the real binary, and opens it in Chromium. */

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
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

/** A new workspace of these files. */
export function workspace(files: Record<string, string>): string {
  const root = join(mkdtempSync(join(scratch, "library-")), "team-skills");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export function skillFiles(skills: Skills, under = "skills"): Record<string, string> {
  const files = skills.map(([name, description], at): [string, string] => [
    `${under}/${/^[\w-]+$/.test(name) ? name : `odd-${at}`}/SKILL.md`,
    `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n`,
  ]);
  return Object.fromEntries(files);
}

/** What a command prints. Status 1, for findings, is no error. */
export function run(root: string, ...args: string[]): string {
  const options = { cwd: root, encoding: "utf8", timeout: 300_000 } as const;
  const { status, stdout, stderr } = spawnSync(serverBinary(), [...args, "--root", root], options);
  if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed: ${stderr}`);
  return stdout;
}

/** The address of a workspace's page. */
export function reportOn(root: string, ...flags: string[]): string {
  run(root, "report", "--format", "html", "--out", "report.html", ...flags);
  return pathToFileURL(join(root, "report.html")).href;
}

/** The address of the page for a workspace of these skills. */
export function report(skills: Skills, semantic: "off" | "required"): string {
  return reportOn(workspace(skillFiles(skills)), "--semantic", semantic);
}

/** `faults` gathers every script error, broken policy, pop-up and request for anything else. */
export async function open(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<{ page: Page; faults: string[] }> {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(15_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(dialog.message());
    void dialog.dismiss();
  });
  page.on(
    "request",
    (request) => request.url() !== url.split("#")[0] && faults.push(request.url()),
  );
  await page.goto(url);
  return { page, faults };
}
