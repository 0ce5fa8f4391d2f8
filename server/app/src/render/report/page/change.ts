/** A change to one file, shown as the YAML to put there. */

import type { Change } from "./data.ts";
import { type Child, button, copyButton, el, fill } from "./dom.ts";
import { isListed } from "./library.ts";
import { changed } from "./marks.ts";

/** `short` leaves out what is far from a change, until it is asked for. */
export function fileChange(change: Change, short = false): Child {
  // A skill in a list has no YAML of its own.
  const text = (isListed(change.path) && change.listing) || change.lines;
  const block = el("pre.change", changed(text, short));
  const showAll = button(
    "plain",
    () => {
      fill(block, changed(text, false));
      showAll.hidden = true;
      copy.focus();
    },
    "Show all",
  );
  showAll.hidden = block.textContent === text.after;
  const copy = copyButton(text === change.lines ? "Copy YAML" : "Copy", () => text.after);
  return el("div.file", el("div.file-head", el("span.path", change.path), showAll, copy), block);
}
