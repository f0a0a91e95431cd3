/** Results go to stdout, and everything else to stderr. */
import { UsageError } from "../input/errors.ts";
import { type Block, inert, toTerminal } from "../report/blocks.ts";

export function write(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  let bytes = new TextEncoder().encode(text);
  try {
    while (bytes.length > 0) bytes = bytes.subarray(stream.writeSync(bytes));
  } catch (error) {
    // A reader such as `head` has left. The results are on disk, so that is no reason to stop.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function columns(): number {
  try {
    return Deno.consoleSize().columns || 110;
  } catch {
    return 110;
  }
}

/** Prints `data` as JSON if `json` is set, and `blocks` otherwise. */
export function show(result: { json: unknown; data: unknown; blocks: readonly Block[] }): void {
  // JSON escapes the C0 controls only.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = result.json
    ? `${JSON.stringify(result.data, null, 2).replace(/[\x7f-\x9f]/g, escape)}\n`
    : toTerminal(result.blocks, Math.min(110, columns()));
  write(Deno.stdout, text);
}

export function tell(text: string): void {
  write(Deno.stderr, `${inert(text)}\n`);
}

/** Whether the user agrees. With no terminal to ask on, only --yes does, and `refusal` says so. */
export function agrees(question: string, { yes, refusal }: { yes: unknown; refusal: string }): boolean {
  if (yes) return true;
  if (!Deno.stdin.isTerminal()) throw new UsageError(refusal);
  return confirm(question);
}
