/** Lines that arrive from a stream, for a reader that may stop waiting. */
export class Inbox {
  readonly lines: string[] = [];
  #ended = false;
  #partial = "";
  #wake = (): void => {};

  /** `onChunk` can watch for a flood. */
  constructor(stream: ReadableStream<Uint8Array>, onChunk?: (unread: { lines: number; characters: number }) => void) {
    this.#read(stream, onChunk);
  }

  /** Waits until there is a line, the stream ends, or `signal` aborts. Says whether there is a line. */
  async wait(signal: AbortSignal): Promise<boolean> {
    while (this.lines.length === 0 && !this.#ended && !signal.aborted) {
      await new Promise<void>((resolve) => signal.addEventListener("abort", this.#wake = () => resolve()));
      signal.removeEventListener("abort", this.#wake);
    }
    return this.lines.length > 0 && !signal.aborted;
  }

  async #read(stream: ReadableStream<Uint8Array>, onChunk: ConstructorParameters<typeof Inbox>[1]): Promise<void> {
    const decoder = new TextDecoder();
    for await (const chunk of stream) {
      const [first, ...rest] = decoder.decode(chunk, { stream: true }).split("\n");
      const parts = [this.#partial + first, ...rest];
      this.#partial = parts.pop()!;
      for (const part of parts) this.lines.push(part.replace(/\r$/, ""));
      onChunk?.({ lines: this.lines.length, characters: this.#partial.length });
      this.#wake();
    }
    if (this.#partial) this.lines.push(this.#partial);
    this.#ended = true;
    this.#wake();
  }
}
