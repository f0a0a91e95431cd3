/** What crosses the border of the embedded sandbox: plain data only. */
import type { Files } from "../files.ts";

export type Work =
  /** Runs `code` as a module at the root of the files. */
  | { readonly kind: "script"; readonly code: string }
  /** Calls an export of the module at `path`. */
  | { readonly kind: "call"; readonly path: string; readonly name: string; readonly args: readonly unknown[] };

export interface Job {
  readonly files: Files;
  /** Each runs in a new interpreter, and sees nothing of the others. */
  readonly work: readonly Work[];
  /** The time limit of each. */
  readonly seconds: number;
  /** Whether the same calls are likely to come again. */
  readonly repeats?: boolean;
}

export type Ending =
  /** `json` is the value, with what JSON cannot hold spelt as `{"$": "NaN"}` and the like. */
  | { readonly end: "returned"; readonly json: string }
  /** The called function threw. `names` are its error's name and classes. */
  | { readonly end: "threw"; readonly names: readonly string[]; readonly message: string }
  /** The code did not load, or ran out of memory or stack. */
  | { readonly end: "crashed"; readonly message: string }
  | { readonly end: "timeout"; /** Where it was, if that is known. */ readonly message?: string };

export type Outcome = Ending & {
  readonly output: string;
  /** Characters of output that did not fit. */
  readonly dropped: number;
  /** What the code wrote, in order. `null` removes the file. */
  readonly writes: readonly (readonly [path: string, text: string | null])[];
  /** Every path that it looked for, found or not. `null` if it listed a folder. */
  readonly inputs: readonly string[] | null;
};

export const MEMORY_MIB = 128;
export const MAX_OUTPUT = 10_000;

/** A `timeout` or a `crashed` outcome with nothing else to show. */
export function bare(ending: Ending): Outcome {
  return { ...ending, output: "", dropped: 0, writes: [], inputs: null };
}
