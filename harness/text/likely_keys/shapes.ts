/** Keys that their own shape, or their place in an address, gives away. */
import type { Span } from "./span.ts";

/** The group `key` is the secret. A repeat that can fail has a bound, so the time is linear. */
const SHAPES = [
  /(?<key>-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(-----END [A-Z ]{0,40}-----|$))/dg,
  // Unlike a vendor's rule, a prefix also finds a key that was cut short.
  /(?<![a-z\d])(?<key>(sk|pk|rk|gsk|xai|hf|npm|pypi|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|pplx|nvapi|tvly|sbp|do[opr]_v1|GOCSPX)[-_](?=[\w-]{0,60}([A-Z][a-z\d]|[a-z\d][A-Z]|\d[a-z\d]|[A-Z]{16}))[\w-]{16,})/dg,
  /(?<![a-z\d])(?<key>whsec_[\w+/=]{16,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|AGE-SECRET-KEY-1\w{20,})/dg,
  // A JSON Web Token.
  /(?<![\w-])(?<key>eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*)/dg,
  /\b(Bearer|Basic) (?=[\w.~+/=-]{0,60}(\d|[a-z][A-Z]))(?<key>[\w.~+/=-]{16,})/dg,
  // A password in an address may hold "/" and "@". In a web address, digits and "/" are a port and a path.
  /:\/\/(?!(?<=(http|ws)s?:\/\/)[^\s/:]{1,100}:\d{1,5}[/?#])[^\s/:[]{0,100}:(?![<{*]|\$[{(]|\$[A-Z_]{1,60}@)(?<key>((?!:\/\/)[^\s"`]){1,200})@(?=[\w[$<{])/dg,
  // A token in place of the user's name.
  /https?:\/\/(?![a-z.-]{1,15}@)(?<key>[\w.~%+=-]{1,300})(:|:x-oauth-basic)?@/dg,
  // Whoever has the address of a webhook can post to it.
  /(hooks\.slack\.com\/\w{1,20}|discord(app)?\.com\/api(\/v\d\d?)?\/webhooks|\.office\.com\/webhook\w{0,2}|hooks\.zapier\.com\/hooks)\/(?<key>[\w@/-]{8,})/dg,
  /https?:\/\/[\w.:/-]{1,100}\/(web)?hooks?\/(?=[\w-]{0,30}\d)(?<key>[\w-]{20,})(?![\w.-]\w)/dg,
  // A Telegram bot's token, and the signature of a signed address.
  /(?<!\d)(?<key>\d{8,10}:AA[\w-]{30,})/dg,
  /[?&](sig|(X-Amz-|X-Goog-)?Signature)=(?<key>[\w%+/=~-]{16,})/dg,
  /\bCookie["']?: ?["']?(?<key>[\w.-]{1,60}=[^\n"']{8,})/dgi,
  /\becho (-n )?["']?(?<key>[^\s"'$|][^\n"'|]{0,100}?)["']? ?\| ?(sudo -S|chpasswd|[^\n|]{0,100}--(password-stdin|with-token))/dg,
];

export function shapedKeysIn(text: string): Span[] {
  return SHAPES.flatMap((shape) => Array.from(text.matchAll(shape), ({ indices }) => indices!.groups!.key!));
}
