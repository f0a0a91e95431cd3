/**
 * OpenAI's remote compaction. A request that ends with a `compaction_trigger` item is answered with a `compaction` item,
 * which only the provider can read, and later requests hold that item in place of the history.
 */
import type { Message } from "../../agent/messages.ts";
import { hash } from "../../math/hash.ts";
import type { Fields } from "./protocol.ts";

const LABEL = /^\[encrypted summary \w+\]$/;

/** The text that stands for a `compaction` item. It is the same in the reply and in each request that holds the item. */
export function encryptedSummaryLabel({ encrypted_content }: Fields): string {
  return `[encrypted summary ${hash(String(encrypted_content))}]`;
}

export function isEncryptedSummary({ content }: Message): boolean {
  return LABEL.test(content);
}
