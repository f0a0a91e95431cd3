/** After a compaction, `protect` quotes the user's past messages. A quote is no new turn, and asks for nothing. */

/** An agent may cut a long block, and so its closing tag. */
const RESTORED_BLOCK = /<harnesslab-restored\b[^]*?(<\/harnesslab-restored>|$)/g;

export function withoutRestored(text: string): string {
  return text.includes("<harnesslab-restored") ? text.replace(RESTORED_BLOCK, "").trim() : text;
}
