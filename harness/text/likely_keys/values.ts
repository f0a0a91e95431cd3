/** Whether what follows a label such as "password" is a secret, or only code or prose. */

export interface Value {
  readonly text: string;
  readonly isQuoted: boolean;
  /** A comma, a semicolon or a bracket follows it, as in code. */
  readonly isClosed?: boolean;
}

const PLACEHOLDER = /^(\$[{(]|\$[A-Z_][A-Z_\d]*$|\$[a-z_]+$|\{\{|\{\w*\}|<[\w -]*>?$|%\w+%$|%s$|\[key|[\W_]*$)/;
const LITERAL = /^(true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|bytes|number|int|bool|boolean)$/i;
/** A call, an index or a generic type. */
const EXPRESSION = /^[!&*(]*[A-Za-z_][A-Za-z_.:?!]*[([<]|^[[{(]/;
/** Such as `user.password`, `hashedPassword` or `API_KEY`. */
const VARIABLE = /^[A-Za-z_.?]*([._]|[a-z](?=[A-Z]))[A-Za-z_.?]*!?$/;
const NAMES_A_SECRET = /pass|pw|secret|token|key|^(this|self|process|os|env|config|args|options)\./i;
/** What a sentence says about a password. Any other word may be the password. */
const COMMON_WORDS = new Set(
  ("a an the this that these those it its my our your their his her i we you they one any some each every all both " +
    "not never always also still now then just only too very so as at by for from in into of to with without via " +
    "and or but if when where what which how why there here is are was be been being must should can will may do " +
    "does has have had use see enter new await async function return typeof please same different other more less " +
    "longer shorter long short weak strong good bad fine ok okay right wrong correct incorrect valid invalid empty " +
    "blank optional mandatory necessary present absent unknown known set unset reset sent kept read written shown " +
    "hidden given taken chosen lost forgotten stolen broken gone safe unsafe secure insecure sensitive public plain " +
    "plaintext part out about like already often either neither something nothing below above under over between " +
    "old stale due up ready easy hard simple complex unique equal identical similar random").split(" "),
);

/** For a place that holds nothing but a secret, such as after `sshpass -p`. */
export function isFilledIn({ text }: Value): boolean {
  return !PLACEHOLDER.test(text) && !LITERAL.test(text);
}

/** For a label that means a secret, in a place where code or prose could follow it too. */
export function isLiteralSecret(value: Value): boolean {
  const { text, isQuoted } = value;
  if (!isFilledIn(value)) return false;
  // Such as "The password is too short".
  if (isQuoted) return !/(^| )(password|token|key|secret) | (password|token|key|secret)\W?$/i.test(text);
  return !isVariable(value) && !EXPRESSION.test(text) && !isProse(text);
}

/** `my_secret_pass` could be either, so it is a variable only if there is another sign of code. */
function isVariable({ text, isClosed }: Value): boolean {
  const hasSignOfCode = isClosed || /\.|^[A-Z_]+$/.test(text);
  return hasSignOfCode && VARIABLE.test(text) && NAMES_A_SECRET.test(text);
}

function isProse(text: string): boolean {
  const word = text.replace(/[!?:*]{1,4}$/, "");
  return COMMON_WORDS.has(word.toLowerCase()) || /^[a-z]{2,}(ed|ing|ly|[ai]ble)$/.test(word);
}

/** For a label that often means something else, such as `key` or `max_tokens`. */
export function looksRandom(value: Value): boolean {
  const { text } = value;
  const isPathOrCode = /\s|:\/\/|^[.~]{0,2}\/[a-z.]+\/|^[\w.]+[([<]/.test(text);
  if (text.length < 7 || isPathOrCode || !isFilledIn(value)) return false;
  const hasDigitsAndLetters = /\d/.test(text) && /[a-z].*[a-z]/i.test(text);
  const changesOfCase = text.match(/[a-z][A-Z]/g)?.length ?? 0;
  return hasDigitsAndLetters || (text.length >= 20 && changesOfCase > text.length / 6);
}
