import { setTimeout as sleep } from "node:timers/promises";
import { Inbox } from "../sandbox/inbox.ts";
import type { LineEditor } from "./line_editor.ts";
import { write } from "./output.ts";

/** Time for what was typed ahead to arrive. */
const TYPE_AHEAD_MS = 30;

/** Messages from stdin, which is not touched until one is wanted. On a terminal, a pasted block of lines is one. */
export class Keyboard {
  readonly #isTerminal = Deno.stdin.isTerminal();
  #editor: LineEditor | undefined;
  #inbox: Inbox | undefined;

  /** The next message, or nothing at the end of input or when `signal` aborts. */
  async next(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const inbox = await this.#open();
    if (this.#editor) this.#editor.show(prompt);
    else write(Deno.stderr, prompt);
    const hasMessage = await inbox.wait(signal);
    this.#editor?.hide();
    if (!hasMessage) return undefined;
    const line = inbox.lines.shift()!;
    return this.#editor ? JSON.parse(line) : line;
  }

  /** The answer to a question. What was typed before the question appeared is no answer to it, and is kept. */
  async answer(question: string, signal: AbortSignal): Promise<string | undefined> {
    const { lines } = await this.#open();
    if (!this.#editor) return await this.next(question, signal);
    await sleep(TYPE_AHEAD_MS);
    const ahead = lines.splice(0);
    const unfinished = this.#editor.takeUnfinished();
    try {
      return await this.next(question, signal);
    } finally {
      lines.unshift(...ahead);
      this.#editor.putBack(unfinished);
    }
  }

  close(): void {
    this.#editor?.close();
  }

  async #open(): Promise<Inbox> {
    if (this.#isTerminal) this.#editor ??= new (await import("./line_editor.ts")).LineEditor();
    return this.#inbox ??= new Inbox(this.#editor?.messages ?? Deno.stdin.readable);
  }
}
