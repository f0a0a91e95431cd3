/** Files that a crash or a second process cannot damage. */
import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { PRIVATE_FILE } from "../sandbox/private_files.ts";

const LOCK_WAIT_MS = 2000;

/** A file that holds each line as soon as `write` returns. It is not synced, so a power cut can lose the last ones. */
export class LineFile {
  readonly #file: Deno.FsFile;
  #failure: unknown;

  constructor(path: string, mode: "append" | "replace", { isPrivate = false } = {}) {
    this.#file = Deno.openSync(path, {
      create: true,
      write: true,
      append: mode === "append",
      truncate: mode === "replace",
      ...isPrivate && PRIVATE_FILE,
    });
  }

  /** After one failure it takes nothing more, so only its last line can ever be torn. */
  write(text: string): void {
    if (this.#failure) throw this.#failure;
    try {
      let bytes = new TextEncoder().encode(text);
      while (bytes.length > 0) bytes = bytes.subarray(this.#file.writeSync(bytes));
    } catch (error) {
      throw this.#failure = error;
    }
  }

  close(): void {
    this.#file.close();
  }
}

/** The system holds the lock for as long as the file is open, so one that a killed process held is never stale. */
export async function lockFolder(folder: string): Promise<Deno.FsFile> {
  const file = Deno.openSync(join(folder, ".lock"), { create: true, write: true });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const locking = file.lock(true).then(() => true);
  const locked = await Promise.race([locking, new Promise((resolve) => timer = setTimeout(resolve, LOCK_WAIT_MS))]);
  clearTimeout(timer);
  if (locked) return file;
  locking.finally(() => file.close());
  throw new UsageError(`Another process is writing ${folder}. Wait for it, or stop it`);
}
