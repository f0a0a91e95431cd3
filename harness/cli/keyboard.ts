import { setTimeout as sleep } from "node:timers/promises";
import { Inbox } from "../input/inbox.ts";

const PASTE_MS = 30;

/** Lines from stdin, which is not touched until one is wanted. The terminal does the editing. */
export class Keyboard {
  readonly #live = Deno.stdin.isTerminal();
  #opened: Inbox | undefined;

  get #inbox(): Inbox {
    return this.#opened ??= new Inbox(Deno.stdin.readable);
  }

  /** The next line, or nothing at the end of input or when `signal` aborts. On a terminal, a paste of several lines is one. */
  async next(signal: AbortSignal): Promise<string | undefined> {
    const { lines } = this.#inbox;
    if (!await this.#inbox.wait(signal)) return undefined;
    if (!this.#live) return lines.shift();
    await sleep(PASTE_MS);
    return lines.splice(0).join("\n");
  }

  /** The answer to a question. What was typed before the question appeared is no answer to it, and is kept. */
  async answer(signal: AbortSignal): Promise<string | undefined> {
    const { lines } = this.#inbox;
    if (this.#live) await sleep(PASTE_MS);
    const ahead = this.#live ? lines.splice(0) : [];
    return await this.next(signal).finally(() => lines.unshift(...ahead));
  }
}
