/** File contents, kept on disk by hash so that memory does not grow with them. */
import { createHash } from "node:crypto";
import type { FileData } from "./file_data.ts";

/** A larger file always goes to the disk. */
const MAX_KEPT_IN_MEMORY = 1024 * 1024;
const digests = new WeakMap<FileData, string>();

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function digestOf(file: FileData): string {
  if (file instanceof StoredFile) return file.digest;
  if (!digests.has(file)) digests.set(file, sha256(file.bytes));
  return digests.get(file)!;
}

/** Its size, without reading it. */
export function sizeOf(file: FileData): number {
  return file instanceof StoredFile ? file.size : file.bytes.length;
}

export class StoredFile implements FileData {
  constructor(
    readonly store: Pick<ContentStore, "read">,
    readonly digest: string,
    readonly size: number,
    readonly executable: boolean,
  ) {}

  /** Read anew each time. */
  get bytes(): Uint8Array {
    return this.store.read(this);
  }
}

/**
 * Holds the first few small files in memory, and all others in one temporary file, each content once. That file has no
 * name, so the system frees it when it is closed, however the process ends.
 */
export class ContentStore {
  readonly #offsets = new Map<string, number>();
  #disk: Deno.FsFile | undefined;
  #end = 0;
  #memoryLeft: number;

  /** `folder` is where the temporary file is made. */
  constructor(readonly folder: string, { memoryMiB }: { memoryMiB: number }) {
    this.#memoryLeft = memoryMiB * 1024 * 1024;
  }

  add(bytes: Uint8Array, { executable }: { executable: boolean }): FileData {
    if (bytes.length <= Math.min(this.#memoryLeft, MAX_KEPT_IN_MEMORY)) {
      this.#memoryLeft -= bytes.length;
      return { bytes, executable };
    }
    const digest = sha256(bytes);
    if (!this.#offsets.has(digest)) {
      const disk = this.#disk ??= namelessFile(this.folder);
      disk.seekSync(this.#end, Deno.SeekMode.Start);
      for (let done = 0; done < bytes.length;) done += disk.writeSync(bytes.subarray(done));
      this.#offsets.set(digest, this.#end);
      this.#end += bytes.length;
    }
    return new StoredFile(this, digest, bytes.length, executable);
  }

  read({ digest, size }: StoredFile): Uint8Array {
    const offset = this.#offsets.get(digest);
    if (offset === undefined) throw new Error("A file was read after its workspace was removed");
    const bytes = new Uint8Array(size);
    this.#disk!.seekSync(offset, Deno.SeekMode.Start);
    for (let done = 0; done < size;) done += this.#disk!.readSync(bytes.subarray(done))!;
    return bytes;
  }

  close(): void {
    this.#disk?.close();
    this.#disk = undefined;
    this.#offsets.clear();
    this.#end = 0;
  }
}

function namelessFile(folder: string): Deno.FsFile {
  Deno.mkdirSync(folder, { recursive: true });
  const path = `${folder}/.harnesslab-${crypto.randomUUID()}`;
  const file = Deno.openSync(path, { read: true, write: true, createNew: true, mode: 0o600 });
  Deno.removeSync(path);
  return file;
}

/** For what lasts as long as the process: tasks and plugins. The current folder is the one that we may write to. */
export const LOADED = new ContentStore(".", { memoryMiB: 32 });
