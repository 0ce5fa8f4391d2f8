/** Making elements. Strings only ever become text nodes and attribute values, never markup. */

export type Child = Node | string | number | false | null | undefined | Child[];

type Attributes = Record<string, string | number | undefined>;

/** `kind` is a tag with any classes: `td.number`. */
export function el(kind: string, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = kind.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  return fill(element, children);
}

export function fill<T extends Element>(element: T, ...children: Child[]): T {
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  };
  element.replaceChildren();
  add(children);
  return element;
}

export function set<T extends Element>(element: T, attributes: Attributes): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return element;
}

export function button(classes: string, action: () => void, ...children: Child[]): HTMLElement {
  const element = set(el(`button.${classes}`, children), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

export function copyButton(label: string, text: () => string): HTMLElement {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      fill(element, "Copied");
      setTimeout(() => fill(element, label), 2000);
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      fill(element, "Not allowed here: copy it by hand");
    }
  };
  const element = button("plain", () => void copy(), label);
  return set(element, { "aria-live": "polite" });
}

export function section(id: string, title: string, lead: Child, ...body: Child[]): HTMLElement {
  return set(el("section", el("h2", title), lead && el("p.lead", lead), body), { id });
}

/** A sentence of the tool's, with what it puts in backticks as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", part) : part));
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A bar that is `share` full. The number beside it says the same, so it is only decoration. */
export function bar(share: number, tone = "plain"): HTMLElement {
  const filled = el(`span.${tone}`);
  filled.style.width = `${Math.min(share, 1) * 100}%`;
  return set(el("span.bar", filled), { "aria-hidden": "true" });
}

/** Shows the first items in `holder`, with a button for more. */
export function paged<T>(holder: HTMLElement, items: T[], first: number, show: (item: T) => Child) {
  let shown = 0;
  const more = button("more", () => {
    const from = shown;
    extend(Math.max(first, 50));
    holder.children[from]?.querySelector<HTMLElement>("a, button")?.focus();
  });
  const extend = (by: number) => {
    holder.append(...el("div", items.slice(shown, (shown += by)).map(show)).childNodes);
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
  };
  extend(first);
  return more;
}

export function table<T>(header: string[], items: T[], cells: (item: T) => Child[], first = 10) {
  if (items.length === 0) return el("p.empty", "None.");
  const body = el("tbody");
  const row = (item: T) =>
    el(
      "tr",
      cells(item).map((cell, at) => set(el("td", cell), { "data-title": header[at] })),
    );
  const more = paged(body, items, first, row);
  const head = el(
    "thead",
    el(
      "tr",
      header.map((title) => set(el("th", title), { scope: "col" })),
    ),
  );
  return el("div.card", el("div.scroll", el("table.list", head, body)), more);
}
