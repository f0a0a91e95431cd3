/** An external agent sends its whole conversation each time. A trace names the repeated parts as runs of an earlier input. */
import type { Message } from "../agent/messages.ts";
import { UsageError } from "../input/errors.ts";
import { itemHash } from "./hashes.ts";

type Run = [callsBack: number, start: number, length: number];

/** Side calls and subagents come between two steps of one thread. */
const CALLS_KEPT = 16;
const MIN_LENGTH = 3;

/** One for each trace that is written or read. It must see every input, in order. */
export class InputRuns {
  readonly #recent: (readonly Message[])[] = [];

  encode<Reference>(input: readonly Message[], refer: (message: Message) => Reference): (Reference | Run)[] {
    const hashes = input.map(itemHash);
    const wanted = new Set(hashes);
    const shared = this.#recent.map((earlier) => earlier.filter((message) => wanted.has(itemHash(message))).length);
    const callsBack = shared.indexOf(Math.max(0, ...shared)) + 1;
    const base = this.#recent[callsBack - 1]?.map(itemHash) ?? [];
    // Of two equal messages, the first one is found.
    const starts = new Map([...base.entries()].reverse().map(([index, hash]) => [hash, index]));
    const encoded: (Reference | Run)[] = [];
    for (let index = 0; index < input.length;) {
      const start = starts.get(hashes[index]!) ?? base.length;
      let length = 0;
      while (start + length < base.length && base[start + length] === hashes[index + length]) length++;
      encoded.push(length >= MIN_LENGTH ? [callsBack, start, length] : refer(input[index]!));
      index += length >= MIN_LENGTH ? length : 1;
    }
    this.#keep(input);
    return encoded;
  }

  /** `place` names the line in an error. */
  decode(encoded: readonly (Message | Run)[], resolve: (references: Message[]) => Message[], place: string): Message[] {
    const input = encoded.flatMap((entry) => {
      if (!Array.isArray(entry)) return resolve([entry]);
      const [callsBack, start, length] = entry;
      const run = this.#recent[callsBack - 1]?.slice(start, start + length);
      if (run?.length !== length) {
        throw new UsageError(`${place}: names messages that no earlier line holds. Restore the file`);
      }
      return run;
    });
    this.#keep(input);
    return input;
  }

  #keep(input: readonly Message[]): void {
    this.#recent.unshift(input);
    this.#recent.length = Math.min(this.#recent.length, CALLS_KEPT);
  }
}
