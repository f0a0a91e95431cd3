/** Keeping keys out of what others say. Mask first and cut afterwards, since a part of a key matches nothing. */

const MASK = "[key]";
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

/** `kept` is the label before a key, which stays. */
const LIKE_A_KEY = [
  /(?<kept>)-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(-----END [A-Z ]*-----|$)/g,
  /\b(?<kept>)(sk|pk|rk|gsk|xai|hf|npm|pypi|gh[pousr]|github_pat|glpat|xox[a-z])[-_](?=[\w-]*[\dA-Z])[\w-]{16,}/g,
  /\b(?<kept>)(A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*)/g,
  /\b(?<kept>Bearer |Basic |Authorization: token )(?=\S{0,60}\d)[\w.~+/=-]{16,}/g,
  /(?<kept>(pass(word|wd|phrase)|_pass|_pwd)["']?(=|: ?)["']?)[^\s"']{4,}/gi,
  /(?<kept>(key|token|secret)\w{0,20}["']? ?[=:] ?["']?)(?=[^\s"']{0,60}\d)[^\s"']{8,}/gi,
  /(?<kept>--(password|token|secret|api-key) ["']?|\bmysql\w*\b[^\n]{0,200}? -p|\s(-u|--user) ["']?[^\s:]{1,100}:)[^\s"']{4,}/g,
  /(?<kept>:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** For text whose keys we do not know. It finds the common kinds, and can miss others. */
export function withoutLikelyKeys(text: string): string {
  return LIKE_A_KEY.reduce((rest, pattern) => rest.replace(pattern, `$<kept>${MASK}`), text);
}
