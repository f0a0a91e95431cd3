/**
 * Providers share no code and no wording for a prompt that is too long. So an error is read for its parts: a size, a
 * limit that the size passes, and what is too large. The words are English and Chinese. In other languages, the numbers
 * can still tell.
 */

/** `english` matches whole words. Chinese has no spaces between its words. */
function anyWord(english: readonly RegExp[], chinese = /(?!)/): RegExp {
  const words = english.map(({ source }) => source).join("|");
  return new RegExp(`(?<![a-z])(${words})(?![a-z])|${chinese.source}`);
}

const SIZE = anyWord(
  [/tokens?|length|len|size|window|context|ctx|long(er)?|larger?|big|bytes|characters|chars|[km]i?b/],
  /长|上下文|[过太]大/,
);
const TOO_MUCH = anyWord([
  /exceed\w*|surpass\w*|overflow\w*|oversized?|over|above|beyond|reached|is full|too (long|large|big|many|much)/,
  /(more|longer|larger|greater|bigger) than|((can)?not|(doesn|won|can)'t) fit|reduce|shorten/,
], /超[过出长限]|[过太][长大多]|压缩|缩短/);
/** With a number, these state a limit. */
const BOUND = /\b(max|maximum|limit(ed)?|at most|up to|(less|fewer) than|range|only)\b|[<>]=? ?\d|\d\.\.\d|最[大多]/;

const PROMPT = anyWord([/prompts?|inputs?|messages?|conversation|history/], /输入|提示词|消息|对话/);
const CONTEXT = anyWord([/tokens?|context|ctx/], /上下文/);
const REQUEST = anyWord([/request|payload|body/], /请求/);
const OUTPUT = anyWord([/output|completion|response|reply|thinking|reasoning/], /输出/);
const OTHER_PART = anyWord([
  /tools?|functions?|schema|grammar|enum|stop|images?|files?|audio|headers?|ur[li]|metadata|temperature|top [pk]/,
]);

/** Limits on an account, on time or on the machine. They use the same words, but a shorter prompt is not the cure. */
const OTHER_LIMIT = anyWord([
  /rate ?limit\w*|too many requests|throttl\w*|[tr]p[md]|(usage|per-\w+) limits?|please wait|later|retry after/,
  /sec|seconds?|minutes?|hours?|days?|weeks?|months?|tokens ?\/ ?min|per min|hourly|daily|weekly|monthly/,
  /quota|credits?|balance|billing|spend\w*|budget (has been |is )?exceeded|exceeded budget/,
  /unavailable|overloaded|busy|queued?|concurren\w+|deadline|timed? ?out|took|out of memory/,
], /频率|限流|额度|配额|余额|并发|超时|每分钟|稍后/);
/** An error that names the window is about it, whatever advice a gateway adds, such as to try again later. */
const WINDOW = /context (length|window|size|limit)/;
/** llama-server says this when requests at the same time fill the context that they share. */
const SHARED_CONTEXT = /Context size has been exceeded/;
/** A name or an id, also one inside a message. */
const SHORT_FIELD = /'(user|\w*key)'|[\w\]]\.(\w+_)?(name|id|description)\b/;

const OUTPUT_SETTING = /max_?(completion|output|new)?_?tokens\w*|num_predict/gi;
/** A server that works out the reply's limit from the room that is left. A limit of -1 is someone's "no limit". */
const NO_ROOM_LEFT = /output setting.{0,60} -(?!1\b)\d/;

/** No context is smaller. A lower limit is that of a field or a list. */
const MIN_CONTEXT = 500;
/** How far a provider's count of tokens can be from our estimate, as a factor. */
const ESTIMATE_ERROR = 1.6;

export function isOverflow(status: number | undefined, message: string): boolean {
  if (status === 429 || isAboutSomethingElse(message)) return false;
  const words = plainWords(message);
  if (status === 413 || NO_ROOM_LEFT.test(words)) return true;
  if (!words.split(/[.!?] |\n/).some(passesSizeLimit)) return false;

  if (PROMPT.test(words) && CONTEXT.test(words)) return true;
  if (OTHER_PART.test(words)) return false;
  if (PROMPT.test(words)) return true;
  // The limit on a reply is a bad setting, unless the error adds it to the prompt.
  if (OUTPUT.test(words)) return false;
  if (CONTEXT.test(words) || REQUEST.test(words)) return true;
  // It names nothing. That means the request, unless the server failed or the limit is small.
  const hasSmallLimit = /\d/.test(words) && largeNumbers(words).length === 0;
  return (status ?? 400) < 500 && !hasSmallLimit;
}

/** Whether the error gives about the size that we estimate for the prompt, and a lower number that is round like a window. */
export function quotesPromptSize(message: string, estimatedTokens: number): boolean {
  const words = plainWords(message);
  if (isAboutSomethingElse(message) || OUTPUT.test(words) || OTHER_PART.test(words)) return false;
  const numbers = largeNumbers(words);
  const window = numbers.filter((number) => number % 1000 === 0 || number % 1024 === 0).sort((a, b) => a - b)[0];
  const isNearEstimate = (count: number): boolean =>
    count > estimatedTokens / ESTIMATE_ERROR && count < estimatedTokens * ESTIMATE_ERROR;
  return window !== undefined && numbers.some((count) => count > window && isNearEstimate(count));
}

function isAboutSomethingElse(message: string): boolean {
  const said = ownWords(message);
  if (SHARED_CONTEXT.test(said) || SHORT_FIELD.test(said)) return true;
  const words = plainWords(message);
  return OTHER_LIMIT.test(words) && !WINDOW.test(words);
}

function passesSizeLimit(sentence: string): boolean {
  if (!SIZE.test(sentence)) return false;
  if (TOO_MUCH.test(sentence) || (WINDOW.test(sentence) && BOUND.test(sentence))) return true;
  // A stated limit, or two sizes side by side.
  return largeNumbers(sentence).length >= (BOUND.test(sentence) ? 1 : 2);
}

/** Without the status, ids and links, and without the value that a validator quotes, which can be the conversation. */
function ownWords(message: string): string {
  return message
    .replace(/(['"]input['"]: ?['"[{]|input_value=).*/s, "")
    .replace(/^\d{3} |(request|trace)[ _-]?id\W+[\w-]+|https?:\/\/\S+/gi, "");
}

/** In lower case, with a name such as `ContextWindowExceeded` as words, and without the words that any error can have. */
function plainWords(message: string): string {
  return ownWords(message)
    .replace(OUTPUT_SETTING, "output setting")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(/(bad|invalid) ?request|input should|['"]message['"]:/g, "");
}

/** Reads "8,192", "8.192", "128k" and "20 mb". Digits in a name, such as a model's, are no number. */
function largeNumbers(words: string): number[] {
  const found = words.replace(/(?<=\d)[,.](?=\d{3}\b)/g, "").matchAll(/(?<![\w-])(\d+) ?([km]?)(i?b)?\b/g);
  const units: Readonly<Record<string, number>> = { "": 1, k: 1e3, m: 1e6 };
  const numbers = [...found].map(([, digits, unit]) => Number(digits) * units[unit!]!);
  return numbers.filter((number) => number >= MIN_CONTEXT);
}
