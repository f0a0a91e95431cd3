export const BYTES_PER_TOKEN = 4;
/** From users' reports. DeepSeek does not document it. */
const BLOCK_TOKENS = 128;
const BLOCK_BYTES = BLOCK_TOKENS * BYTES_PER_TOKEN;
/** DeepSeek also stores long text at fixed intervals, and does not say how long. This is our guess: 2,048 tokens. */
const INTERVAL_BLOCKS = 16;
const MAX_CONVERSATIONS = 1024;

/**
 * A prefix cache by DeepSeek's documented rule: a request hits only a stored unit that it matches in full. Units are
 * stored at the end of a request's input, at the end of its output, where two requests part, and at fixed intervals.
 */
export class PrefixCache {
  /** By first block: every prefix seen, and whether it is a stored unit. */
  readonly #conversations = new Map<number, Map<number, boolean>>();

  /** Stores a request and its reply, and returns how many tokens of the request were cached. */
  serve(input: Uint8Array, output: Uint8Array): number {
    const prefixes = prefixHashes(input, output);
    const inputBlocks = Math.floor(input.length / BLOCK_BYTES);
    if (inputBlocks === 0) return 0;
    const known = this.#touch(prefixes[0]!);
    const asked = prefixes.slice(0, inputBlocks);
    const hit = asked.findLastIndex((prefix) => known.get(prefix) === true) + 1;
    const shared = asked.findLastIndex((prefix) => known.has(prefix)) + 1;
    for (const [index, prefix] of prefixes.entries()) {
      const blocks = index + 1;
      const unit = [shared, inputBlocks, prefixes.length].includes(blocks) || blocks % INTERVAL_BLOCKS === 0;
      known.set(prefix, unit || known.get(prefix) === true);
    }
    return hit * BLOCK_TOKENS;
  }

  #touch(first: number): Map<number, boolean> {
    const known = this.#conversations.get(first) ?? new Map<number, boolean>();
    this.#conversations.delete(first);
    this.#conversations.set(first, known);
    if (this.#conversations.size > MAX_CONVERSATIONS) {
      this.#conversations.delete(this.#conversations.keys().next().value!);
    }
    return known;
  }
}

/** A 52-bit rolling hash of the text up to the end of each whole block. */
function prefixHashes(input: Uint8Array, output: Uint8Array): number[] {
  const bytes = new Uint8Array(Math.ceil((input.length + output.length) / 4) * 4);
  bytes.set(input);
  bytes.set(output, input.length);
  const words = new Int32Array(bytes.buffer);
  const hashes: number[] = [];
  let a = 1;
  let b = 2;
  for (let end = BLOCK_BYTES; end <= input.length + output.length; end += BLOCK_BYTES) {
    for (let index = (end - BLOCK_BYTES) / 4; index < end / 4; index++) {
      a = Math.imul(a ^ words[index]!, 0x9e3779b1) ^ (a >>> 15);
      b = Math.imul(b + words[index]!, 0x85ebca6b) ^ (b >>> 13);
    }
    hashes.push((a >>> 0) * 2 ** 20 + (b >>> 12));
  }
  return hashes;
}
