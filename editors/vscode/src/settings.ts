/** From VS Code's settings to the server's. Free of the `vscode` module, so it is tested alone. */

import { homedir } from "node:os";
import { join, resolve } from "node:path";

import manifest from "../package.json";

export const SECTION = "skill-analyzer";

/** The settings as one window sees them. */
export interface Scopes {
  inspect(key: string): { globalValue?: unknown; workspaceValue?: unknown } | undefined;
  trusted: boolean;
  /** The folder that relative paths start from. */
  folder: string | undefined;
}

/** The settings that mirror a config key. Those with a further dot are the extension's own. */
const CONFIG_KEYS = Object.keys(manifest.contributes.configuration.properties)
  .map((id) => id.slice(SECTION.length + 1))
  .filter((key) => !key.includes("."));

/** Only what the user has set: a default that was sent would override `skill-analyzer.toml`. */
export function serverSettings(scopes: Scopes): Record<string, unknown> {
  // An untrusted folder's config file is overridden too. An empty path means none.
  const settings: Record<string, unknown> = scopes.trusted
    ? {}
    : { installed: false, "model-path": "" };
  for (const key of CONFIG_KEYS) {
    const value = key === "modelPath" ? chosenPath(scopes, key) : chosen(scopes, key);
    if (value !== undefined) settings[key.replace(/[A-Z]/g, "-$&").toLowerCase()] = value;
  }
  return settings;
}

/** The program that the user named: an absolute path, or a bare name to look for on `PATH`. */
export function chosenServer(scopes: Scopes): string | undefined {
  const value = chosen(scopes, "server.path");
  const isName = typeof value === "string" && /^[^\\/]+$/.test(value);
  return isName ? value : chosenPath(scopes, "server.path");
}

function chosen(scopes: Scopes, key: string): unknown {
  const { globalValue: user, workspaceValue: workspace } = scopes.inspect(key) ?? {};
  if (!scopes.trusted) return user;
  return isTable(user) && isTable(workspace) ? { ...user, ...workspace } : (workspace ?? user);
}

function chosenPath(scopes: Scopes, key: string): string | undefined {
  const value = chosen(scopes, key);
  if (typeof value !== "string" || value === "") return undefined;
  if (/^~[\\/]/.test(value)) return join(homedir(), value.slice(2));
  // Even the user's own relative path must not lead into an untrusted folder.
  const base = scopes.trusted && scopes.folder ? scopes.folder : homedir();
  return resolve(base, value.replace(/^\$\{workspaceFolder\}/, "."));
}

function isTable(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
