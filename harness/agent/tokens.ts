import { Buffer } from "node:buffer";
import type { Message } from "./messages.ts";
import type { ToolSpec } from "./seams.ts";

/** Where only a length is known, a character counts as a byte. */
export const BYTES_PER_TOKEN = 4;
const FRAME_TOKENS = 4;
const sizes = new WeakMap<Message | ToolSpec, number>();

function partsOf(item: Message | ToolSpec): string[] {
  if (!("role" in item)) return [item.name, item.description, JSON.stringify(item.parameters)];
  if (item.role !== "assistant") return [item.content];
  return [item.content, item.reasoning, ...item.calls.flatMap((call) => [call.id, call.name, call.arguments])];
}

/** A count that needs no tokenizer. Reasoning counts, since it is sent back. */
export function estimateTokens(items: readonly (Message | ToolSpec)[]): number {
  let total = 0;
  for (const item of items) {
    let size = sizes.get(item);
    if (size === undefined) {
      const bytes = partsOf(item).reduce((sum, part) => sum + Buffer.byteLength(part), 0);
      const hidden = "hiddenTokens" in item ? item.hiddenTokens ?? 0 : 0;
      size = Math.ceil(bytes / BYTES_PER_TOKEN) + hidden + FRAME_TOKENS;
      sizes.set(item, size);
    }
    total += size;
  }
  return total;
}

/** Our estimate, scaled by how the provider counted the latest request. */
export class TokenCounter {
  #scale = 1;

  count(items: readonly (Message | ToolSpec)[]): number {
    return Math.round(estimateTokens(items) * this.#scale);
  }

  correct(estimated: number, reported: number | null): void {
    if (reported) this.#scale = reported / estimated;
  }
}
