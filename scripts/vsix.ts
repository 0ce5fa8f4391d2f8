/** Builds the VS Code extension, with this platform's server inside. */

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

import manifest from "../editors/vscode/package.json";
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
  // The client library and the model are bundled, and their licences ask for their notices.
  const read = (path: string): string => readFileSync(join(repository, path), "utf8");
  const client = read("node_modules/vscode-languageclient/License.txt");
  const model = read("server/embedding/data/NOTICE");
  writeFileSync(join(stage, "NOTICE"), `vscode-languageclient\n\n${client}\n${model}`);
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
