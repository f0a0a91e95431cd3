/** The contents of the files that traces name. Each is stored once, under its SHA-256. */
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../input/errors.ts";
import { readUserFile } from "../input/files.ts";
import { checked } from "../input/json.ts";
import { digestOf, sha256, sizeOf, StoredFile } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { fileOf, statOf, textOf } from "../sandbox/files.ts";
import { isRegular, linkTo } from "../sandbox/links.ts";

const executable = z.literal(true).optional();
const referenceSchema = z.union([
  z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/), size: z.int().min(0), executable }),
  z.object({ link: z.string() }),
  /** A file over the workspace's limit. The text only tells one version from another. */
  z.object({ too_large: z.string(), executable }),
]);

/** A file as a trace names it. */
export type FileReference = z.output<typeof referenceSchema>;

export function referenceTo(file: FileData): FileReference {
  if (file.link !== undefined) return { link: file.link };
  const mode = file.executable && { executable: true as const };
  return file.tooLarge ? { too_large: textOf(file), ...mode } : { sha256: digestOf(file), size: sizeOf(file), ...mode };
}

export class ContentFolder {
  readonly #saved = new Set<string>();

  constructor(readonly path: string) {}

  /** A link or a file that is too large needs nothing stored. */
  has(file: FileData): boolean {
    if (!isRegular(file)) return true;
    const digest = digestOf(file);
    if (!this.#saved.has(digest) && statOf(join(this.path, digest))?.size === sizeOf(file)) this.#saved.add(digest);
    return this.#saved.has(digest);
  }

  /** The content appears whole or not at all. */
  save(file: FileData): void {
    if (this.has(file)) return;
    const target = join(this.path, digestOf(file));
    Deno.mkdirSync(this.path, { recursive: true });
    Deno.writeFileSync(`${target}.draft`, file.bytes);
    Deno.renameSync(`${target}.draft`, target);
    this.#saved.add(digestOf(file));
  }

  /** Its content is read only when it is asked for. `place` names the reference in an error. */
  open(value: unknown, place: string): FileData {
    const reference = checked<FileReference>(value, { shape: referenceSchema, place });
    if ("link" in reference) return linkTo(reference.link);
    const executable = reference.executable ?? false;
    if ("too_large" in reference) return { ...fileOf(reference.too_large), executable, tooLarge: true };
    return new StoredFile(this, reference.sha256, reference.size, executable);
  }

  read({ digest }: StoredFile): Uint8Array {
    const path = join(this.path, digest);
    const bytes = readUserFile(path);
    if (sha256(bytes) !== digest) {
      throw new UsageError(`${path}: has changed since it was stored. Restore or remove it`);
    }
    return bytes;
  }
}
