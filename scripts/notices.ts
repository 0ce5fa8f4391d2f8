/** The licence notices of everything that is built into the binary. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { repository } from "./packaging.ts";

interface Crate {
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  repository: string | null;
  /** Null for this workspace's own crates. */
  source: string | null;
  manifest_path: string;
}

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;

/** The model's notice, then each crate's. Crates with the same text share one copy of it. */
export function notices(): string {
  const cratesByText = new Map<string, string[]>();
  for (const crate of linkedCrates()) {
    const label = `${crate.name} ${crate.version} (${crate.license ?? "see below"})`;
    for (const text of licenceTexts(crate)) {
      cratesByText.set(text, [...(cratesByText.get(text) ?? []), label]);
    }
  }
  const sections = [...cratesByText].map(([text, crates]) => `${crates.join("\n")}\n\n${text}`);
  const model = readFileSync(join(repository, "server/embedding/data/NOTICE"), "utf8");
  return [model, ...sections].join(`\n\n${"=".repeat(80)}\n\n`);
}

function linkedCrates(): Crate[] {
  const tree = ["--package", "skill-analyzer", "--edges", "normal", "--prefix", "none"];
  const linked = new Set(cargo("tree", ...tree).match(/^\S+ v\S+/gm));
  const metadata = cargo("metadata", "--format-version", "1", "--filter-platform", "host-tuple");
  const { packages } = JSON.parse(metadata) as { packages: Crate[] };
  return packages.filter(
    ({ name, version, source }) => source && linked.has(`${name} v${version}`),
  );
}

function licenceTexts(crate: Crate): string[] {
  const folder = dirname(crate.manifest_path);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  if (texts.length > 0) return texts;
  const authors = crate.authors.join(", ") || "its authors";
  return [
    `Copyright ${authors}. It ships no licence file: see ${crate.repository ?? "its source"}.`,
  ];
}

function cargo(...args: string[]): string {
  const options = { cwd: repository, encoding: "utf8", maxBuffer: Infinity } as const;
  return execFileSync("cargo", [...args, "--locked"], options);
}
