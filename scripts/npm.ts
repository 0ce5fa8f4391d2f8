/**
 * Builds two npm packages: one with this platform's binary, and `skill-analyzer`, which is the same
 * on every platform and depends on whichever of those fits.
 */

import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { notices } from "./notices.ts";
import { platform, PLATFORMS, repository, runPackager, SUMMARY } from "./packaging.ts";

await runPackager(async ({ version, stage, out, copyServerTo }) => {
  function pack(folder: string, name: string, fields: object): string {
    const manifest = { name, version, description: SUMMARY, license: "MIT", ...fields };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    copyFileSync(join(repository, "LICENSE"), join(folder, "LICENSE"));
    // Through a shell, because npm is a script on Windows.
    const file = execSync("npm pack --silent", { cwd: folder, encoding: "utf8" }).trim();
    copyFileSync(join(folder, file), join(out, file));
    return join(out, file);
  }

  const carrier = join(stage, "carrier");
  copyServerTo(carrier);
  writeFileSync(join(carrier, "NOTICE"), notices());

  const launcher = join(stage, "launcher");
  mkdirSync(launcher);
  copyFileSync(join(repository, "README.md"), join(launcher, "README.md"));
  const source = join(repository, "scripts/npm-launcher.ts");
  await build({ entryPoints: [source], outfile: join(launcher, "main.mjs"), target: "node18" });

  const carriers = PLATFORMS.map((name) => [`skill-analyzer-${name}`, version] as const);
  return [
    pack(carrier, `skill-analyzer-${platform}`, { os: [process.platform], cpu: [process.arch] }),
    pack(launcher, "skill-analyzer", {
      bin: { "skill-analyzer": "main.mjs" },
      optionalDependencies: Object.fromEntries(carriers),
    }),
  ].join("\n");
});
