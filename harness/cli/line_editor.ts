/** Reads messages from a terminal, with readline's editing and history. */
import { createInterface, type Interface } from "node:readline";
import { PassThrough, Writable } from "node:stream";
import { write } from "./output.ts";

/** With bracketed paste on, a terminal puts these around what is pasted. */
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** Without it, a line that more text follows this quickly was pasted. */
const PASTE_MS = 30;

export class LineEditor {
  /** One line of JSON for each message. */
  readonly messages: ReadableStream<Uint8Array>;
  readonly #keys = new PassThrough();
  readonly #readline: Interface;
  #lines: string[] = [];
  #isShown = false;
  #isPasting = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #send = (): void => {};

  constructor() {
    const output = new Writable({
      write: (chunk, _, done) => {
        // While the model works, typing is kept and not shown.
        if (this.#isShown) write(Deno.stderr, String(chunk));
        done();
      },
    });
    Object.defineProperty(output, "columns", { get: columns });
    this.#readline = createInterface({ input: this.#keys, output, terminal: true, historySize: 100 });
    this.#readline.on("line", (line: string) => {
      this.#lines.push(line);
      this.#readline.setPrompt("  ");
    });
    this.messages = new ReadableStream({
      start: (stream) => {
        this.#send = () =>
          stream.enqueue(new TextEncoder().encode(`${JSON.stringify(this.#lines.splice(0).join("\n"))}\n`));
        this.#readline.on("close", () => {
          clearTimeout(this.#timer);
          if (this.#lines.length > 0) this.#send();
          stream.close();
        });
      },
    });
    // With cbreak, Ctrl-C is still a signal. Windows does not have it.
    Deno.stdin.setRaw(true, { cbreak: Deno.build.os !== "windows" });
    this.#readline.on("SIGINT", () => this.#readline.close());
    write(Deno.stderr, "\x1b[?2004h");
    this.#read();
  }

  show(prompt: string): void {
    this.#isShown = true;
    this.#readline.setPrompt(prompt);
    this.#readline.prompt(true);
  }

  hide(): void {
    this.#isShown = false;
  }

  /** Clears what has been typed of the next message, and returns it. */
  takeUnfinished(): string[] {
    const typed = [...this.#lines.splice(0), this.#readline.line];
    this.#readline.write("", { ctrl: true, name: "e" });
    this.#readline.write("", { ctrl: true, name: "u" });
    return typed;
  }

  putBack(typed: readonly string[]): void {
    this.takeUnfinished();
    this.#lines = typed.slice(0, -1);
    this.#readline.write(typed.at(-1)!);
  }

  close(): void {
    write(Deno.stderr, "\x1b[?2004l");
    Deno.stdin.setRaw(false);
  }

  async #read(): Promise<void> {
    const decoder = new TextDecoder();
    for await (const chunk of Deno.stdin.readable) {
      const text = decoder.decode(chunk, { stream: true });
      const start = text.lastIndexOf(PASTE_START);
      const end = text.lastIndexOf(PASTE_END);
      if (start !== end) this.#isPasting = start > end;
      this.#keys.write(text.replaceAll(PASTE_START, "").replaceAll(PASTE_END, ""));
      // Only a line break that ends the input, outside a paste, sends the message.
      clearTimeout(this.#timer);
      if (!this.#isPasting && /[\r\n]$/.test(text)) this.#timer = setTimeout(() => this.#send(), PASTE_MS);
    }
    this.#keys.end();
  }
}

function columns(): number {
  return Deno.stderr.isTerminal() && Deno.consoleSize().columns || 80;
}
