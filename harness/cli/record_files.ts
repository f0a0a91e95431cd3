/** The private folder of `record`. The user's program matters more, so a write that fails only ends the saving. */
import { join } from "node:path";
import { explain, isDiskFull } from "../input/errors.ts";
import { newFolder } from "../results/store.ts";
import { statOf } from "../sandbox/files.ts";
import { hideFromGit, makeFolderPrivate, PRIVATE_FILE } from "../sandbox/private_files.ts";
import type { TraceEvent } from "../trajectory/events.ts";
import { TraceFile } from "../trajectory/trace.ts";

export class RecordFiles {
  #folder: string | undefined;
  #trace: TraceFile | undefined;
  #hasFailed = false;

  /** Throws if the folder cannot be used for another reason than a full disk. `warn` is called at most once. */
  constructor({ out, label }: { out: string | undefined; label: string }, readonly warn: (text: string) => void) {
    try {
      this.#folder = newFolder(out, label);
      makeFolderPrivate(this.#folder);
      hideFromGit(this.#folder);
      this.#trace = new TraceFile(join(this.#folder, "trace.jsonl"), { isPrivate: true });
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.#fail(error);
    }
  }

  /** Where the results are, in words for the user. */
  get place(): string {
    if (!this.#trace) return "No results were saved.";
    return this.#hasFailed
      ? `Only a part of the results was saved: ${this.#folder}`
      : `Results, with the text of every call: ${this.#folder}\nReport: ${join(this.#folder!, "report.html")}`;
  }

  readonly addEvent = (event: TraceEvent): void => {
    // A later line may refer to the one that was lost.
    if (this.#hasFailed) return;
    try {
      this.#trace!.write(event);
    } catch (error) {
      this.#fail(error);
    }
  };

  /** Closes the trace, and writes each of `files` whole or not at all. */
  finish(files: Readonly<Record<string, string>>): void {
    if (!this.#trace) return;
    this.#trace.close();
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.#folder!, name);
      try {
        Deno.writeTextFileSync(path, text, PRIVATE_FILE);
      } catch (error) {
        this.#fail(error);
        if (statOf(path)) Deno.removeSync(path);
      }
    }
  }

  #fail(error: unknown): void {
    if (!this.#hasFailed) this.warn(`Cannot save the recording: ${explain(error)}. The totals will still be printed.`);
    this.#hasFailed = true;
  }
}
