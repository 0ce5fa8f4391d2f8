import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../../..");

/** The binary under test: `$SKILL_ANALYZER_BIN`, else the one that `cargo build` makes. */
export function serverBinary(): string {
  const target = process.env.CARGO_TARGET_DIR ?? join(repository, "target");
  const binary = resolve(process.env.SKILL_ANALYZER_BIN ?? join(target, "debug/skill-analyzer"));
  if (!existsSync(binary)) throw new Error(`${binary} does not exist: run \`cargo build\` first`);
  return binary;
}

/** The full path of a program on `PATH`, under the first of its names that is there. */
export function program(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(":");
  const found = names.flatMap((name) => folders.map((dir) => join(dir, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH: docs/editors.md says how to get it`);
  return found;
}
