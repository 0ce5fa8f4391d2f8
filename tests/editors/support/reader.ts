/** A stand-in for a model that reads one of our prompts. */

export const BOTH_CLAIM = "a request that both claim";

/** `choose` routes each real request, and the two skills of `colliding` are the only pair that does. */
export function replyTo(
  prompt: string,
  choose: (request: string) => string | null,
  colliding: string[],
): string {
  const answers: Record<string, string | null> = {};
  for (const [, number, quoted] of prompt.matchAll(/^(\d+)\. (".*")$/gm)) {
    const request = JSON.parse(quoted!) as string;
    const named = / (?:called|named) (\S+)\.$/.exec(request)?.[1];
    const refuses = /^(Without loading|Use none)/.test(request);
    answers[number!] = named ?? (refuses ? null : choose(request));
  }
  for (const [, number, a, b] of prompt.matchAll(/^(\d+)\.\n- (\S+): .*\n- (\S+): /gm)) {
    const collides = a === "unit-converter" || [a!, b!].every((name) => colliding.includes(name));
    answers[number!] = collides ? BOTH_CLAIM : null;
  }
  return JSON.stringify(answers);
}
