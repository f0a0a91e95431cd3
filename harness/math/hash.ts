import { createHash } from "node:crypto";

/** A stable identity for some values: 16 hex digits. */
export function hash(...parts: readonly (string | number | Uint8Array)[]): string {
  return hashAll(parts);
}

/** The same, for more values than fit in memory or in one call. */
export function hashAll(parts: Iterable<string | number | Uint8Array>): string {
  const digest = createHash("sha256");
  for (const part of parts) {
    const data = typeof part === "number" ? String(part) : part;
    if (typeof data === "string") digest.update(`${data.length}:${data}`);
    else digest.update(`${data.length}:`).update(data);
  }
  return digest.digest("hex").slice(0, 16);
}
