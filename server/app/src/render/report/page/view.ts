/** What the reader is looking at. It is kept in the address, so links, reload and Back all work. */

import { type Child, el, set } from "./dom.ts";

export const FILTERS = [
  "search",
  "above",
  "advice",
  "evidence",
  "plugin",
  "rivals",
  "cluster",
] as const;

/** `a` and `b` are the paths of the open pair, and `skill` that of the open skill. */
const KEYS = [...FILTERS, "page", "section", "a", "b", "skill"] as const;

export type View = Partial<Record<(typeof KEYS)[number], string>>;

export const NO_DIALOG: View = { a: "", b: "", skill: "" };

/** An editor's webview has no address bar and no Back button. */
export const inEditor = document.body.className.includes("vscode-");

export let view: View = inAddress();

const listeners: (() => void)[] = [];

/** Calls `listener` now, and whenever the view changes. */
export function watch(listener: () => void): void {
  listeners.push(listener);
  listener();
}

/** Changes the view; "" clears a part. With "replace", Back skips the view that is left. */
export function go(changes: View, how: "push" | "replace" = "push"): void {
  const next = { ...view, ...changes };
  if (address(next) !== address(view) && !inEditor) {
    // In a frame with no address of its own, a lone `#…` would be taken from the outer page's.
    history[`${how}State`](null, "", new URL(address(next), location.href));
  }
  view = next;
  for (const listener of listeners) listener();
}

/** A real link, which can be copied or opened in a new tab. */
export function link(changes: View, ...children: Child[]): HTMLElement {
  const element = set(el("a.link", children), { href: address(changes) });
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ ...NO_DIALOG, ...changes });
  });
  return element;
}

function address(of: View): string {
  const parts = new URLSearchParams(KEYS.flatMap((key) => (of[key] ? [[key, of[key]]] : [])));
  return `#${parts.toString().replaceAll("%2F", "/")}`;
}

function inAddress(): View {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

addEventListener("popstate", () => {
  view = inAddress();
  for (const listener of listeners) listener();
});
