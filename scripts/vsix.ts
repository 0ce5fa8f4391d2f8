/** Builds the VS Code extension, with this platform's server inside. */

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

import manifest from "../editors/vscode/package.json";
import { notices } from "./notices.ts";
import { platform, repository, runPackager } from "./packaging.ts";

await runPackager(async ({ version, stage, out, copyServerTo }) => {
  const source = join(repository, "editors/vscode");
  await build({
    entryPoints: [join(source, "src/extension.ts")],
    outfile: join(stage, manifest.main),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  copyServerTo(join(stage, "server"));
  copyFileSync(join(source, "README.md"), join(stage, "README.md"));
  copyFileSync(join(repository, "LICENSE"), join(stage, "LICENSE"));
  const client = readFileSync(join(repository, "node_modules/vscode-languageclient/License.txt"));
  writeFileSync(join(stage, "NOTICE"), `vscode-languageclient\n\n${String(client)}\n${notices()}`);
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
  writeFileSync(join(stage, ".vscodeignore"), ".vscodeignore\n");

  const packagePath = join(out, `skill-analyzer-${version}-${platform}.vsix`);
  await createVSIX({
    cwd: stage,
    packagePath,
    target: platform,
    dependencies: false,
    allowMissingRepository: true,
  });
  return packagePath;
});
