#!/usr/bin/env node
/** The npm package's command. It runs the binary from this platform's package. */

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const carrier = `skill-analyzer-${process.platform}-${process.arch}`;
const program = process.platform === "win32" ? "skill-analyzer.exe" : "skill-analyzer";

function fail(cause: string): never {
  console.error(`error: ${cause}`);
  process.exit(2);
}

function findBinary(): string {
  try {
    return createRequire(import.meta.url).resolve(`${carrier}/${program}`);
  } catch {
    return fail(`the package ${carrier}, which holds the binary, is not installed`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`can't run ${program}: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : status);
});
