/**
 * Keeps a skill's words as words. VS Code reads `$(name)` in a label as an icon and
 * `[text](command:…)` in a notification as a link; a zero-width space breaks both.
 */
export function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/([$\]])\(/g, "$1\u200b(");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
