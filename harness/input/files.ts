import { UsageError } from "./errors.ts";

/** A user's file as text, without its byte order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${name}: is not UTF-8 text. Save it as UTF-8`);
  }
}

/** A file that the user named. */
export function readUserFile(path: string): Uint8Array {
  try {
    return Deno.readFileSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw new UsageError(`${path}: no such file. Check the path`);
    if (error instanceof Deno.errors.IsADirectory) throw new UsageError(`${path}: is a folder. Name a file`);
    throw error;
  }
}
