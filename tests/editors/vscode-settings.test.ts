import assert from "node:assert/strict";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { after, describe, it } from "node:test";

import manifest from "../../editors/vscode/package.json";
import { identify, locateServer } from "../../editors/vscode/src/locate.ts";
import { chosenServer, type Scopes, serverSettings } from "../../editors/vscode/src/settings.ts";
import { plain } from "../../editors/vscode/src/text.ts";
import { serverBinary } from "./support/binary.ts";
import { Profile } from "./support/profile.ts";

type Values = Record<string, unknown>;

function scopes(user: Values, workspace: Values, trusted = true): Scopes {
  const inspect = (key: string) => ({ globalValue: user[key], workspaceValue: workspace[key] });
  return { inspect, trusted, folder: "/project" };
}

describe("the VS Code extension", () => {
  const profile = new Profile();
  after(() => profile.remove());

  it("sends no default", () => {
    assert.deepEqual(serverSettings(scopes({ "server.path": "/bin/x", modelPath: "" }, {})), {});
  });

  it("sends what is set, by the config file's names", () => {
    const user = { profile: "strict", reviewHints: true, rules: { overlap: "low" } };
    const workspace = { reviewHints: false, modelPath: "mini", rules: { "no-boundary": "off" } };
    assert.deepEqual(serverSettings(scopes(user, workspace)), {
      profile: "strict",
      "review-hints": false,
      "model-path": "/project/mini",
      rules: { overlap: "low", "no-boundary": "off" },
    });
  });

  it("has a setting for each key that the server reads, and for no other", () => {
    const properties = Object.entries(manifest.contributes.configuration.properties);
    const all = properties.map(([id]) => [id.replace("skill-analyzer.", ""), "x"] as const);
    const sent = Object.keys(serverSettings(scopes(Object.fromEntries(all), {})));
    // The error for an unknown key lists the known ones.
    profile.write("skill-analyzer.toml", "unknown = 1\n");
    const error = profile.run("sh", "-c", '"$0" check --semantic off 2>&1; true', serverBinary());
    const known = /expected one of (.*?);/.exec(error)?.[1]?.match(/[\w-]+/g) ?? [];
    assert.deepEqual([...sent, "version"].sort(), known.sort());
  });

  it("takes no setting from an untrusted folder, and overrides its config file", () => {
    const asked = { "server.path": "./run", modelPath: "m", installed: true, profile: "strict" };
    assert.equal(chosenServer(scopes({}, asked)), "/project/run");
    assert.equal(chosenServer(scopes({}, asked, false)), undefined);
    assert.deepEqual(serverSettings(scopes({}, asked, false)), {
      installed: false,
      "model-path": "",
    });
  });

  it("keeps the user's own choices in an untrusted folder, and resolves none inside it", () => {
    const own = scopes({ "server.path": "bin/run", modelPath: "~/m", installed: true }, {}, false);
    assert.equal(chosenServer(own), join(homedir(), "bin/run"));
    assert.deepEqual(serverSettings(own), { installed: true, "model-path": join(homedir(), "m") });
  });

  it("looks for the server in the setting, then on PATH, then in the extension", () => {
    const folder = (name: string) => join(profile.base, name);
    const file = (name: string) => join(folder(name), "skill-analyzer");
    for (const name of ["chosen", "path", "bundled"]) profile.write(file(name), "", 0o755);
    const bundled = folder("bundled");
    assert.equal(locateServer(file("chosen"), folder("path"), bundled), file("chosen"));
    assert.equal(locateServer(undefined, folder("path"), bundled), file("path"));
    assert.equal(locateServer(undefined, relative(".", folder("path")), bundled), file("bundled"));
    assert.throws(() => locateServer(folder("chosen"), "", bundled), /There is no program at/);
    assert.throws(() => locateServer(undefined, "", folder("none")), /not on PATH/);
  });

  it("tells the server from a program that fails or is something else", async () => {
    assert.match(await identify(serverBinary()), /^skill-analyzer \d+\.\d+\.\d+$/);
    const other = join(profile.base, "other");
    profile.write(other, "#!/bin/sh\necho no libc >&2; exit 1\n", 0o755);
    await assert.rejects(identify(other), /failed: no libc\. Set skill-analyzer\.server\.path/);
    profile.write(other, "#!/bin/sh\necho other 1.0\n");
    await assert.rejects(identify(other), /is not skill-analyzer/);
  });

  it("lets no skill's text become an icon or a link", () => {
    assert.equal(plain("$(zap)\n[run](command:x)"), "$\u200b(zap) [run]\u200b(command:x)");
  });
});
