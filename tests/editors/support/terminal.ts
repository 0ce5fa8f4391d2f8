import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { program } from "./binary.ts";
import { type Profile, until } from "./profile.ts";

/** A program on a real terminal, in a tmux server of its own. */
export class Terminal {
  constructor(
    private readonly profile: Profile,
    command: string[],
  ) {
    this.tmux("new-session", "-d", "-x", "130", "-y", "45", ...command);
  }

  /** Sends keys, by their names in tmux. */
  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }

  /** The screen's text, with its colours' escape codes if asked for. */
  screen({ colours = false } = {}): string {
    return this.tmux("capture-pane", "-p", ...(colours ? ["-e"] : []));
  }

  /** Saves the screen's text in `$SCREENSHOTS`, if that names a folder. */
  shoot(name: string): void {
    const folder = process.env.SCREENSHOTS;
    if (folder) writeFileSync(join(folder, `${name}.txt`), this.screen());
  }

  see(pattern: RegExp): Promise<void> {
    return this.until(`${pattern}`, (screen) => pattern.test(screen));
  }

  until(what: string, ready: (screen: string) => boolean): Promise<void> {
    const describe = () => `${what} on this screen:\n${this.screen()}`;
    return until(describe, () => ready(this.screen()));
  }

  close(): void {
    this.tmux("kill-server");
  }

  private tmux(...args: string[]): string {
    const socket = join(this.profile.base, "tmux");
    return this.profile.run(program("tmux"), "-u", "-f", "/dev/null", "-S", socket, ...args);
  }
}
