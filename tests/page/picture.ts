/** Takes the pictures in docs/report.md. Run it with `npm run picture:report`. */

import { join } from "node:path";

import { repository } from "../editors/support/binary.ts";
import { launchChromium } from "../editors/support/chromium.ts";
import { open, report, teamLibrary } from "./support.ts";

const image = (name: string) => join(repository, "docs/images", name);
const url = report(teamLibrary(), "required");
const browser = await launchChromium();
const viewport = { width: 1180, height: 900 };

const light = (await open(browser, url, { viewport })).page;
const end = await light.locator("#conflicts").boundingBox();
const clip = { x: 0, y: 0, width: viewport.width, height: (end?.y ?? viewport.height) - 10 };
await light.screenshot({ path: image("report.png"), fullPage: true, clip });

const dark = (await open(browser, url, { viewport, colorScheme: "dark" })).page;
await dark.getByRole("gridcell", { name: /^deploy and rollout/ }).click();
await dark.getByRole("dialog").screenshot({ path: image("report-pair.png") });
await browser.close();
