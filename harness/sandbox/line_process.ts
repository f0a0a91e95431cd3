import { messageOf } from "../input/errors.ts";
import { brief } from "../text/shorten.ts";
import { Inbox } from "./inbox.ts";
import type { Command, CommandResult } from "./shell.ts";

const MAX_LINE = 64 * 1024 * 1024;
const MAX_UNREAD = 100_000;
const WEEK_SECONDS = 604_800;

/** A command in a sandbox that is talked to in lines, for as long as an episode lasts. */
export class LineProcess {
  /** Resolves, with the reason, when no process is left. */
  readonly ended: Promise<string>;
  readonly #stop = new AbortController();
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #inbox: Inbox;

  /** `run` starts the command, with `parts` added to it. `keys` are masked in the reason why it ended. */
  constructor(
    run: (parts: Pick<Command, "streams" | "seconds">, signal: AbortSignal) => Promise<CommandResult>,
    keys: readonly string[] = [],
  ) {
    const [input, output] = [0, 1].map(() => new TransformStream<Uint8Array, Uint8Array>());
    this.#writer = input!.writable.getWriter();
    this.#inbox = new Inbox(output!.readable, ({ lines, characters }) => {
      if (lines > MAX_UNREAD || characters > MAX_LINE) this.#stop.abort(new Error("it wrote too much"));
    });
    const streams = { stdin: input!.readable, stdout: output!.writable, keys };
    this.ended = run({ streams, seconds: WEEK_SECONDS }, this.#stop.signal).then(
      ({ exit, stopped, output }) => lastWords(output) || (stopped ?? `exit ${exit}`),
      messageOf,
    ).finally(() => Promise.allSettled([this.#writer.abort(), streams.stdout.close()]));
  }

  /** If the process has ended, `next` shows that. */
  send(line: string): void {
    this.#writer.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
  }

  /** Gives nothing once the process has ended, or `signal` aborts. */
  async next(signal: AbortSignal): Promise<string | undefined> {
    return await this.#inbox.wait(signal) ? this.#inbox.lines.shift() : undefined;
  }

  async stop(): Promise<void> {
    this.#stop.abort(new Error("it was stopped"));
    await this.ended;
  }
}

/** Python puts its error after the stack, and JavaScript before it. */
function lastWords(stderr: string): string {
  const tail = stderr.slice(-400);
  return brief(/error: /i.test(tail) ? tail : /\w{0,30}error: .*/i.exec(stderr)?.[0] ?? tail, 400);
}
