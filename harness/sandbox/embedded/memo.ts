import type { FileData } from "../file_data.ts";
import { type Files, sameBytes } from "../files.ts";
import type { Outcome, Work } from "./job.ts";

const MAX_CALLS = 2000;
const MAX_VERSIONS = 8;

/**
 * Outcomes of earlier calls. The sandbox has no clock, chance or shared state, so the same call on the same files ends the
 * same way. That spares `run_tests` and the verifier the code that has not changed.
 */
export class CallMemo {
  readonly #known = new Map<string, { inputs: [string, FileData | undefined][]; outcome: Outcome }[]>();

  get(work: Work, files: Files): Outcome | undefined {
    return this.#known.get(JSON.stringify(work))
      ?.find(({ inputs }) => inputs.every(([path, file]) => sameBytes(file, files.get(path))))?.outcome;
  }

  add(work: Work, { files, outcome }: { files: Files; outcome: Outcome }): void {
    if (work.kind !== "call" || !outcome.inputs || (outcome.end !== "returned" && outcome.end !== "threw")) return;
    if (this.#known.size >= MAX_CALLS) this.#known.clear();
    const key = JSON.stringify(work);
    const inputs = outcome.inputs.map((path): [string, FileData | undefined] => [path, files.get(path)]);
    this.#known.set(key, [{ inputs, outcome }, ...this.#known.get(key) ?? []].slice(0, MAX_VERSIONS));
  }
}
