/** Takes the README's picture: the example library in VS Code, with a hover open. */

import { join } from "node:path";

import { repository } from "./support/binary.ts";
import { VsCode } from "./support/code-server.ts";
import { Profile } from "./support/profile.ts";

const profile = new Profile("skills");
const code = new VsCode(profile);
try {
  await code.start({
    file: "pr-review/SKILL.md",
    trusted: true,
    viewport: { width: 1180, height: 500 },
    deviceScaleFactor: 1.5,
    settings: {
      "breadcrumbs.enabled": false,
      "editor.hover.above": false,
      "editor.lightbulb.enabled": "off",
      "editor.occurrencesHighlight": "off",
      "workbench.activityBar.location": "hidden",
      "workbench.colorTheme": "Default Dark Modern",
      "workbench.editor.labelFormat": "short",
    },
  });
  await code.status(/health \d+\s*$/);
  await code.see(".codelens-decoration", "Health");
  const point = async () => {
    await code.page.mouse.move(0, 0);
    await code.pointAtSquiggle();
  };
  await code.insist(point, ".monaco-hover", "F3 collision");
  const path = join(repository, "docs/images/editor.png");
  await code.page.screenshot({ path, animations: "disabled" });
} finally {
  await code.stop();
  profile.remove();
}
