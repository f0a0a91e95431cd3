/** Keeping keys out of what others say. Mask first and cut afterwards, since a part of a key matches nothing. */

export const MASK = "[key]";
/** A shorter key would match ordinary words. */
const MIN_LENGTH = 6;

/** Each key as it is, and as JSON and a URL write it. The longest comes first, since one key may start with another. */
function spellingsOf(keys: readonly string[]): string[] {
  const spellings = keys.filter(({ length }) => length >= MIN_LENGTH)
    .flatMap((key) => [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key.toWellFormed())]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

export function withoutKeys(text: string, keys: readonly string[]): string {
  return spellingsOf(keys).reduce((rest, key) => rest.replaceAll(key, MASK), text);
}

/** For an error's message. `JSON.parse` quotes a few characters of its input, which may be the start of a key. */
export function errorWithoutKeys(message: string, keys: readonly string[]): string {
  return withoutKeys(message, keys).replace(/Unexpected token '.', .{0,60} is not valid JSON/s, "It sent invalid JSON");
}

/** Masks a stream of text, also where a key lies across two chunks. */
export function streamWithoutKeys(
  stream: ReadableStream<Uint8Array>,
  keys: readonly string[],
): ReadableStream<Uint8Array> {
  const spellings = spellingsOf(keys);
  if (spellings.length === 0) return stream;
  const decoder = new TextDecoder();
  let held = "";
  const masking = new TransformStream<Uint8Array, string>({
    transform(chunk, output) {
      const text = held + decoder.decode(chunk, { stream: true });
      const end = safeEnd(text, spellings);
      held = text.slice(end);
      output.enqueue(withoutKeys(text.slice(0, end), keys));
    },
    flush: (output) => output.enqueue(withoutKeys(held + decoder.decode(), keys)),
  });
  return stream.pipeThrough(masking).pipeThrough(new TextEncoderStream());
}

/** A place near the end of `text` that is inside no key, whatever follows. */
function safeEnd(text: string, spellings: readonly string[]): number {
  const end = Math.max(0, text.length - spellings[0]!.length);
  const endsOfKeys = spellings.map((key) => {
    const start = text.lastIndexOf(key, end - 1);
    return start >= 0 && start < end ? start + key.length : 0;
  });
  return Math.max(end, ...endsOfKeys);
}
