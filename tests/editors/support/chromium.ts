import { type Browser, chromium } from "playwright-core";

import { program } from "./binary.ts";

/** Starts `$CHROMIUM`, else the Chromium on `PATH`, headless and with its own traffic off. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? program("chromium", "chromium-browser"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
