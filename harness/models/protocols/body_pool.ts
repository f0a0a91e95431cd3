/** Request bodies, in memory that is used again. Each repeats the conversation, so new memory for each keeps the collector busy. */

const free: ArrayBufferLike[] = [];
const lent = new WeakSet<ArrayBufferLike>();

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const spare = free.pop();
  const body = new Uint8Array(spare && spare.byteLength >= length ? spare : new ArrayBuffer(2 * length), 0, length);
  lent.add(body.buffer);
  let offset = 0;
  for (const part of parts) {
    body.set(part, offset);
    offset += part.length;
  }
  return body;
}

/** For a body that has been sent, and that nothing reads any more. */
export function releaseBody(body: Uint8Array): void {
  if (lent.delete(body.buffer)) free.push(body.buffer);
}
