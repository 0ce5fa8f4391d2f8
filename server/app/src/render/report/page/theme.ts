/** Light or dark: the reader's last choice, or else the editor's theme or the system's. */

import { button } from "./dom.ts";
import { inEditor } from "./view.ts";

const KEY = "skill-analyzer.theme";

export function themeSwitch(): HTMLElement {
  const root = document.documentElement;
  const editor = document.body.className.includes("light") ? "light" : "dark";
  const first = inEditor ? editor : storage()?.getItem(KEY);
  if (first) root.dataset.theme = first;
  const flip = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    storage()?.setItem(KEY, root.dataset.theme);
  };
  return button("plain", flip, "Light / dark");
}

/** A sandboxed frame, as some CI viewers use, has none. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
