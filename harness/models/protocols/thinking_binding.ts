/**
 * Claude binds a thinking block to the tools, the system prompt and every other block before it, and rejects the request
 * if any of them has changed. The blocks that are sent must also follow each other as they did when they were made.
 * So each block is stored with a hash of its prefix, and is left out when the prefix is another.
 */
import type Anthropic from "@anthropic-ai/sdk";
import { hash } from "../../math/hash.ts";

export type ThinkingBlock = Anthropic.ThinkingBlockParam | Anthropic.RedactedThinkingBlockParam;

export interface BoundThinking {
  readonly block: ThinkingBlock;
  /** Missing in conversations of format version 1. */
  readonly prefix?: string;
  /** A hash of the thinking block before it, or "". */
  readonly previous?: string;
}

/** Follows a conversation block by block. */
export class ThinkingBinding {
  #prefix = "";
  #previous = "";

  /** Takes the hash of anything that is not thinking. */
  pass(blockHash: string): void {
    this.#prefix = hash(this.#prefix, blockHash);
  }

  /** Takes a block that the model has just made here. */
  bind(block: ThinkingBlock): BoundThinking {
    const bound = { block, prefix: this.#prefix, previous: this.#previous };
    this.#previous = identityOf(block);
    return bound;
  }

  /** Takes a stored block if it is valid here, and says whether it is. */
  accept({ block, prefix = this.#prefix, previous = this.#previous }: BoundThinking): boolean {
    const isValid = prefix === this.#prefix && (this.#previous === "" || previous === this.#previous);
    if (isValid) this.#previous = identityOf(block);
    return isValid;
  }
}

export function signedPart(block: ThinkingBlock): string {
  return block.type === "thinking" ? block.signature : block.data;
}

function identityOf(block: ThinkingBlock): string {
  return hash(String(signedPart(block)));
}
