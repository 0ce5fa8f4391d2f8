import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";

import type { Browser, Locator, Page } from "playwright-core";

import { program } from "./binary.ts";
import { launchChromium } from "./chromium.ts";
import { pack, PATIENCE_MS, type Profile, until } from "./profile.ts";

export const SQUIGGLE = ".squiggly-warning, .squiggly-error";

/** Keeps pop-ups and animation out of the way. None of it concerns the extension. */
const QUIET = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/**
 * The built-in extensions that are kept: grammars and themes, which run no code. Others send
 * telemetry despite `--disable-telemetry`.
 */
const BUILT_IN = [
  "json",
  "markdown-basics",
  "prompt-basics",
  "theme-defaults",
  "theme-seti",
  "yaml",
];

export interface Options {
  /** The file to open, by its path from the workspace. */
  file: string;
  trusted: boolean;
  settings?: object;
  /** The folder of a further extension to load. */
  extension?: string;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

/** VS Code with the packaged extension installed: code-server on loopback, shown in Chromium. */
export class VsCode {
  page!: Page;
  private browser: Browser | undefined;
  private server: ChildProcess | undefined;

  constructor(private readonly profile: Profile) {}

  async start(options: Options): Promise<void> {
    const { profile } = this;
    profile.env.EXTENSIONS_GALLERY = "{}";
    // code-server needs the Node.js beside it, and no installed server may stand in for the packed.
    const path = (profile.env.PATH ?? "").split(":");
    profile.env.PATH = [dirname(program("code-server")), ...path]
      .filter((folder) => !existsSync(join(folder, "skill-analyzer")))
      .join(":");
    const vsix = pack("vsix", profile.base);
    profile.run(program("code-server"), ...this.extensionsFlag(), "--install-extension", vsix);
    const settings = join(profile.home, ".local/share/code-server/User/settings.json");
    profile.write(settings, JSON.stringify({ ...QUIET, ...options.settings }));
    const host = await this.listen(options);

    this.browser = await launchChromium();
    const { viewport = { width: 1280, height: 800 }, deviceScaleFactor } = options;
    const context = await this.browser.newContext({ viewport, deviceScaleFactor });
    await context.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    this.page = await context.newPage();
    this.page.setDefaultTimeout(PATIENCE_MS);
    const file = `vscode-remote://${host}${encodeURI(join(profile.workspace, options.file))}`;
    const query = { folder: profile.workspace, payload: JSON.stringify([["openFile", file]]) };
    await this.page.goto(`http://${host}/?${new URLSearchParams(query)}`);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    const { server } = this;
    if (!server?.pid || server.exitCode !== null) return;
    const ended = once(server, "exit");
    // The whole process group, which holds the extension host and the language server.
    process.kill(-server.pid, "SIGKILL");
    await ended;
  }

  /** Waits for a visible element, and returns it. */
  async see(selector: string, hasText?: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  }

  /** Waits until the server is idle, and its status item ends as given. */
  status(ending: RegExp): Promise<Locator> {
    return this.see(".statusbar-item:has(.codicon-pulse)", ending);
  }

  /**
   * Repeats `action` until the element shows. A hover or menu that was asked for while the editor
   * redrew is dropped, and no event says so.
   */
  async insist(
    action: () => Promise<void>,
    selector: string,
    hasText: string | RegExp,
  ): Promise<Locator> {
    const found = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await until(`"${hasText}" in ${selector}`, async () => {
      await this.page.keyboard.press("Escape");
      await action();
      return found.waitFor({ timeout: 10_000 }).then(
        () => true,
        () => false,
      );
    });
    return found;
  }

  /** Waits for a notification. Its toast may be gone already, so this looks in the list of all. */
  async notice(text: string): Promise<void> {
    const show = () => this.command("Notifications: Show Notifications");
    await this.insist(show, ".notifications-center", text);
    await this.page.keyboard.press("Escape");
  }

  /** Runs a command from the palette. */
  async command(title: string): Promise<void> {
    const type = async () => {
      await this.page.keyboard.press("F1");
      await (await this.see(".quick-input-box input")).fill(`>${title}`);
    };
    await (await this.insist(type, ".quick-input-list .monaco-list-row", title)).click();
  }

  /** Saves a picture of the window in `$SCREENSHOTS`, if that names a folder. */
  async shoot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `vscode-${name}.png`) });
  }

  /** Moves the mouse onto the first squiggle, which takes no pointer events itself. */
  async pointAtSquiggle(): Promise<void> {
    const box = await (await this.see(SQUIGGLE)).boundingBox();
    if (box) await this.page.mouse.move(box.x + 12, box.y + box.height / 2, { steps: 3 });
  }

  /** Puts the cursor at a line and column, both from 1. */
  async goTo(line: number, column: number): Promise<void> {
    await this.insist(() => this.page.keyboard.press("Control+g"), ".quick-input-list", /line/i);
    await (await this.see(".quick-input-box input")).fill(`:${line}:${column}`);
    await this.see(".quick-input-list .monaco-list-row", `line ${line}`);
    await this.page.keyboard.press("Enter");
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** conda-forge's launcher would otherwise keep extensions in its own installation. */
  private extensionsFlag(): string[] {
    return ["--extensions-dir", join(this.profile.home, "extensions")];
  }

  private builtInFlag(extension: string | undefined): string[] {
    const all = join(dirname(program("code-server")), "../share/code-server/lib/vscode/extensions");
    const kept = join(this.profile.home, "built-in");
    for (const name of BUILT_IN) cpSync(join(all, name), join(kept, name), { recursive: true });
    if (extension) cpSync(extension, join(kept, "further"), { recursive: true });
    return ["--builtin-extensions-dir", kept];
  }

  /** Starts code-server on a free port, and returns its address. */
  private async listen({ trusted, extension }: Options): Promise<string> {
    const args = [
      ...this.extensionsFlag(),
      ...this.builtInFlag(extension),
      ...["--auth", "none", "--bind-addr", "127.0.0.1:0"],
      ...["--disable-proxy", "--disable-telemetry", "--disable-update-check"],
      ...(trusted ? ["--disable-workspace-trust"] : []),
    ];
    const server = spawn(program("code-server"), args, { env: this.profile.env, detached: true });
    this.server = server;
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => (output += String(chunk)));
    }
    const address = () => /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(output)?.[1] ?? "";
    await until(
      () => `code-server to listen:\n${output}`,
      () => address() !== "",
    );
    return address();
  }
}
