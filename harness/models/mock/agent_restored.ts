/** After a compaction, `protect` quotes the user's past messages. A quote is no new turn, and asks for nothing. */
import { RESTORED_TAG } from "../../text/typed_text.ts";

/** An agent may cut a long block, and so its closing tag. */
const RESTORED_BLOCK = new RegExp(`<${RESTORED_TAG}\\b[^]*?(</${RESTORED_TAG}>|$)`, "g");

export function withoutRestored(text: string): string {
  return text.includes(RESTORED_TAG) ? text.replace(RESTORED_BLOCK, "").trim() : text;
}
