/** Providers share no code for a prompt that is too long, only words. faults_test.ts has each provider's message. */
const OVERFLOW = new RegExp(
  [
    /(maximum|max\.?) (context|prompt|input|allowed input) (length|limit|size)/,
    /context[ _](length|window|size|limit)[ _](is |was |has been )?exceed/,
    /exceed(s|ed|ing)? (the |this |your )?(model's |model |available |maximum |max |configured )*context/,
    /(longer|greater|larger) than the (model's )?(maximum )?(context|model length)/,
    /(prompt|input|request|conversation|history)(_| | is | was )too[ _](long|large)/,
    /prompt exceeds max length|input length[^.]{0,30} exceeds the maximum/,
    /max_tokens must be at least 1, got -\d/,
    /(input|prompt) tokens?( count)?[^.]{0,60} exceeds? (the |model )/,
    /requested token count exceeds/,
    /reduce the length of the messages/,
    /exceeded model token limit|token limit exceeded|too many (input )?tokens/,
    /configured context size is/,
    /range of input length should be|input text length should not exceed/,
    /`inputs` tokens \+ `max_new_tokens` must be|`inputs` must have less than/,
    /current length is \d+ while limit is/,
    /string too long\. expected a string with maximum length/,
    /prompt: length|expected maxLength:/,
    /payload size exceeds|body exceeds \d+ bytes|length limit exceeded/,
  ].map(({ source }) => source).join("|"),
  "i",
);
/** The same words for an account's rate limit, and for a field that is not the conversation. */
const OTHER_LIMIT =
  /rate[ _]limit|too many requests|throttl|service unavailable|please wait|per (minute|day)|'(user|[\w.[\]]*(name|id|description|key))'/i;

/** llama-server says this when requests at the same time fill the context that they share. */
const SHARED_CONTEXT = /Context size has been exceeded/;

export function isOverflow(status: number | undefined, message: string): boolean {
  if (status === 429 || OTHER_LIMIT.test(message) || SHARED_CONTEXT.test(message)) return false;
  return status === 413 || OVERFLOW.test(message);
}
