import { createHash } from "node:crypto";

/** A stable identity for some values: 16 hex digits. */
export function hash(...parts: readonly (string | number | Uint8Array)[]): string {
  const digest = createHash("sha256");
  for (const part of parts) {
    const data = typeof part === "number" ? String(part) : part;
    digest.update(`${data.length}:`).update(data);
  }
  return digest.digest("hex").slice(0, 16);
}

/** A number in [0, 1) that depends on `parts` alone, so that chance does not depend on the order of events. */
export function draw(...parts: readonly (string | number)[]): number {
  return parseInt(hash(...parts).slice(0, 12), 16) / 2 ** 48;
}
