/** Finding the server's program. */

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

const NAME = "skill-analyzer";

/**
 * The program that the user chose, else the one on `PATH`, else the one in the `bundled` folder.
 * The error says what to do when there is none.
 */
export function locateServer(chosen: string | undefined, path: string, bundled: string): string {
  // A relative entry of PATH would be looked up in whichever folder is open.
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  if (chosen === undefined) {
    const found = firstProgram([...folders, bundled].map((folder) => join(folder, NAME)));
    if (found) return found;
    throw new Error(
      `This extension has no server for ${process.platform}-${process.arch}, and ${NAME} is not ` +
        `on PATH. Install the .vsix for this platform, or set ${NAME}.server.path.`,
    );
  }
  const found = firstProgram(isAbsolute(chosen) ? [chosen] : folders.map((f) => join(f, chosen)));
  if (found) return found;
  throw new Error(
    `There is no program at "${chosen}". Correct the setting ${NAME}.server.path, or clear it ` +
      `to use the server that came with the extension.`,
  );
}

/**
 * The server's name and version. Asked first, because the client library answers a program that
 * can't run with five retries and as many errors.
 */
export async function identify(program: string): Promise<string> {
  const advice = `Set ${NAME}.server.path to a server that works on this machine.`;
  const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 60_000 }).catch(
    (error: Error & { stderr?: string }) => {
      throw new Error(`"${program}" failed: ${(error.stderr || error.message).trim()}. ${advice}`);
    },
  );
  if (!stdout.startsWith(`${NAME} `)) throw new Error(`"${program}" is not ${NAME}. ${advice}`);
  return stdout.trim();
}

function firstProgram(files: string[]): string | undefined {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return files.flatMap((file) => suffixes.map((suffix) => file + suffix)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
