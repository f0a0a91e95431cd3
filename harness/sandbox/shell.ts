/** What the `system` and `container` sandboxes have in common. */
import { Buffer } from "node:buffer";
import { streamWithoutKeys } from "../text/masking.ts";
import { brief } from "../text/shorten.ts";
import { kill, type Program, spawn } from "./programs.ts";

export interface Mount {
  readonly source: string;
  readonly target: string;
  readonly writable?: boolean;
}

export interface Streams {
  readonly stdin: ReadableStream<Uint8Array>;
  readonly stdout: WritableStream<Uint8Array>;
  /** Masked in stderr, before that is cut. */
  readonly keys?: readonly string[];
}

export interface Command {
  /** For bash, or sh where there is none. */
  readonly script: string;
  /** The folder of the host that the command works in. Without it, a container shows its image's own. */
  readonly workspace?: string;
  readonly mounts?: readonly Mount[];
  readonly env?: Readonly<Record<string, string>>;
  readonly seconds: number;
  readonly network?: boolean;
  /** For a command that is talked to while it runs. Its result's `output` is then its stderr. */
  readonly streams?: Streams | undefined;
}

export interface CommandResult {
  /** `null` when it was stopped, and `stopped` says why. */
  readonly exit: number | null;
  readonly stopped?: string;
  /** stdout and stderr together. The middle of a long one is left out. */
  readonly output: string;
}

/** Runs one command in a new sandbox. When it returns, no process of that command is left. */
export type Shell = (command: Command, signal: AbortSignal) => Promise<CommandResult>;

/** Linux takes 128 KiB in one argument. */
export const MAX_SCRIPT_BYTES = 120_000;
const HEAD_BYTES = 3000;
const TAIL_BYTES = 8000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** `text` as one word of a shell command. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The same for a command that is shown to the user: quoted only if it has to be. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : quoted(text);
}

/**
 * The arguments that run `script` under the limits. The first byte that they print proves that the sandbox started, which
 * tells a failure of the machine from a failure of the command.
 */
export function limited(
  script: string,
  { memoryMiB, streams }: { memoryMiB: number; streams?: Streams | undefined },
): string[] {
  // A file may have 1 GiB, or 2 GiB where sh counts in blocks of 1,024 bytes. Memory is for each process.
  // Processes are counted for the user, and Linux does not hold root to that.
  const limits = `ulimit -c 0; ulimit -f 2097152; ulimit -d ${memoryMiB * 1024}; ulimit -p 4096 || ulimit -u 4096`;
  return [
    "/bin/sh",
    "-c",
    `{ ${limits}; } 2>/dev/null; ${
      streams ? "" : "exec 2>&1; "
    }printf . >&2; exec "$(command -v bash || echo sh)" -c "$1" sh`,
    "sh",
    script,
  ];
}

/**
 * Starts a sandbox and watches it. To stop it, `program` is killed. `endInside` comes before that, and says whether
 * `program` will now end by itself. `cleanUp` comes after it, and ends what is left.
 */
export async function supervise(
  { program, args, seconds, streams, endInside, cleanUp }: {
    streams?: Streams | undefined;
    program: Program;
    args: string[];
    seconds: number;
    endInside?(pid: number): Promise<boolean>;
    cleanUp?(): Promise<unknown>;
  },
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  // Ctrl-C would kill it from outside, and so pass over `endInside`.
  const child = spawn(program, args, { stdin: streams ? "piped" : "null", detached: !!endInside });
  let stopped: string | undefined;
  let stopping: Promise<void> | undefined;
  let hasEnded = false;
  const end = async (): Promise<void> => {
    if (!hasEnded && !await endInside?.(child.pid).catch(() => false)) kill(child, "SIGKILL");
  };
  const stop = (why: string): void => {
    stopped ??= why;
    stopping ??= end();
  };
  const onAbort = (): void => stop("cancelled");
  const timer = setTimeout(() => stop(`Stopped after ${seconds} s`), seconds * 1000);
  signal.addEventListener("abort", onAbort);
  const ended = child.status.then(async (status) => {
    hasEnded = true;
    clearTimeout(timer);
    signal.removeEventListener("abort", onAbort);
    await stopping;
    if (stopped || status.signal) await cleanUp?.();
    return status;
  });
  const flood = (): void => stop("Stopped after 64 MiB of output");
  // Either end may close a stream first. How the command ended says why.
  streams?.stdin.pipeTo(child.stdin).catch(() => {});
  const [printed, complaint, status] = await Promise.all([
    streams
      ? child.stdout.pipeTo(streams.stdout).catch(() => stop("Stopped after too much output"))
      : capture(child.stdout, flood),
    capture(streamWithoutKeys(child.stderr, streams?.keys ?? []), flood),
    ended,
  ]);
  const output = streams ? complaint : printed ?? "";

  signal.throwIfAborted();
  if (stopped) return { exit: null, stopped, output: output.slice(1) };
  // Ctrl-C or a hang-up reaches the sandbox as well as us. That must not be graded as the command's failure.
  if (status.signal === "SIGINT" || status.signal === "SIGHUP" || !output.startsWith(".")) {
    throw new Error(`${program} failed: ${brief(complaint, 300) || status.signal}`);
  }
  return { exit: status.code, output: output.slice(1) };
}

/** Reads a stream to its end, and keeps its start and its end. */
async function capture(stream: ReadableStream<Uint8Array>, onFlood: () => void): Promise<string> {
  let head = Buffer.alloc(0);
  let tail = Buffer.alloc(0);
  let total = 0;
  for await (const chunk of stream) {
    const room = HEAD_BYTES - head.length;
    if (room > 0) head = Buffer.concat([head, chunk.subarray(0, room)]);
    tail = Buffer.concat([tail, chunk.subarray(room)]).subarray(-TAIL_BYTES);
    if ((total += chunk.length) > MAX_OUTPUT_BYTES) onFlood();
  }
  const gap = total - head.length - tail.length;
  const note = gap > 0 ? `\n[${gap} bytes were cut. To see them, send the output to a file and read that.]\n` : "";
  return new TextDecoder().decode(Buffer.concat([head, Buffer.from(note), tail]));
}
