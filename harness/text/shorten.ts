/** At most `limit` characters of `text`, never ending in half of one. */
export function cut(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
}

/** `text` on one line of about `limit` characters. */
export function brief(text: string, limit = 200): string {
  const line = cut(text, limit * 4).replace(/\s+/g, " ").trim();
  return line.length > limit || text.length > limit * 4 ? `${cut(line, limit)}…` : line;
}

/** How many characters or items two sequences have in common at their start. */
export function commonLength<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export interface TextChange {
  readonly was: string;
  readonly now: string;
}

/** Both texts, from a little before the first place where they differ. */
export function changeIn(was: string, now: string): TextChange {
  const start = Math.max(0, commonLength(was, now) - 30);
  const excerpt = (text: string): string =>
    `${start > 0 ? "…" : ""}${brief(text.slice(start, start + 400).toWellFormed(), 70)}`;
  return { was: excerpt(was), now: excerpt(now) };
}
