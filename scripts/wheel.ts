/** Builds this platform's Python wheel, which holds the binary and no Python. Needs `wheel`. */

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { notices } from "./notices.ts";
import { platform, type PLATFORMS, repository, runPackager, SUMMARY } from "./packaging.ts";

/** The oldest system that the binary runs on. On Linux that is the one that built it. */
function platformTag(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const glibc = header.glibcVersionRuntime?.replace(".", "_");
  const linux = glibc ? `manylinux_${glibc}` : "linux";
  const tags: Record<string, string> = {
    "linux-x64": `${linux}_x86_64`,
    "linux-arm64": `${linux}_aarch64`,
    "darwin-x64": "macosx_10_12_x86_64",
    "darwin-arm64": "macosx_11_0_arm64",
    "win32-x64": "win_amd64",
  } satisfies Record<(typeof PLATFORMS)[number], string>;
  const tag = tags[platform];
  if (!tag) throw new Error(`no wheel tag is known for ${platform}`);
  return tag;
}

await runPackager(({ version, stage, out, copyServerTo }) => {
  const name = `skill_analyzer-${version}`;
  const tag = `py3-none-${platformTag()}`;
  copyServerTo(join(stage, `${name}.data/scripts`));

  const info = join(stage, `${name}.dist-info`);
  mkdirSync(join(info, "licenses"), { recursive: true });
  copyFileSync(join(repository, "LICENSE"), join(info, "licenses/LICENSE"));
  writeFileSync(join(info, "licenses/NOTICE"), notices());
  writeFileSync(join(info, "WHEEL"), `Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: ${tag}\n`);
  const metadata = [
    "Metadata-Version: 2.4",
    "Name: skill-analyzer",
    `Version: ${version}`,
    `Summary: ${SUMMARY}`,
    "License-Expression: MIT",
    "License-File: LICENSE",
    "License-File: NOTICE",
    "Description-Content-Type: text/markdown",
    "",
    readFileSync(join(repository, "README.md"), "utf8"),
  ];
  writeFileSync(join(info, "METADATA"), metadata.join("\n"));

  execFileSync("wheel", ["pack", stage, "--dest-dir", out]);
  return join(out, `${name}-${tag}.whl`);
});
