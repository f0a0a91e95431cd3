/** Secrets with no shape of their own, which only the words before them give away. */
import type { Span } from "./span.ts";
import { isFilledIn, isLiteralSecret, looksRandom, type Value } from "./values.ts";

interface Label {
  /** Matches up to the start of the value. Every repeat has a bound, so the time is linear. */
  readonly before: RegExp;
  isSecret(value: Value): boolean;
}

const PASSWORD = /pass(word|wd|phrase|code)/;
/** The end of a name whose value is a secret. */
const SECRET_NAME = anyOf(
  PASSWORD,
  /(_|db|user|admin|root|ssh)(pass|pwd|pw)|secret/,
  /(api|access|secret|private|account|auth|license|encryption|signing|master)[_ -]?key/,
  /(api|auth|access|refresh|bearer|bot|session|private|github|gh|npm|slack|vault)[_-]?token/,
);
/** The same, for the start of a pattern. A search takes half the time if it finds the last word, and then looks back. */
const AFTER_SECRET_NAME = new RegExp(`(${PASSWORD.source}|pass|pwd?|secret|key|token)(?<=${SECRET_NAME.source})`);
/** The end of a name whose value may be one. */
const DOUBTFUL_NAME = /((key(?!word|board)|token(?!iz)|secret|password|credential)[\w-]{0,20}|\b(pass|pwd|pw|auth))/;
/** The end of a quoted or bold name, any type, and the sign. */
const ASSIGNED =
  /[\\"'`\]*]{0,3}(: ?&?str(ing)?(?= ?=))?[ \t]{0,30}(={1,3}>?|:=|:(?!:)|：)(\*\*(?= ))?[ \t]{0,30}([bfru](?=["']))?/;
const IS = /( (for|of|to|on)( [^\s,;]{1,40}){1,4}?)?( (is|was|will be)( (now|still|just|set to))?|['’]s):?\s{1,4}/;
/** The other words of one command. */
const WORDS = /\b[^\n|;&]{0,200}? /;

const LABELS: readonly Label[] = [
  { before: /(PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|API_?KEY|TOKEN)=(?!=)/g, isSecret: isFilledIn },
  { before: joined("gi", AFTER_SECRET_NAME, ASSIGNED), isSecret: isAssignedSecret },
  { before: joined("gi", DOUBTFUL_NAME, ASSIGNED), isSecret: looksRandom },
  { before: /_KEY=(?=[\w-]{16})/g, isSecret: isFilledIn },
  { before: /(set|with)_?(password|secret|api_?key)\((?=["'])/gi, isSecret: isLiteralSecret },
  // Kubernetes, XML, and a value on a line of its own.
  { before: joined("gi", AFTER_SECRET_NAME, /["']?,?\s{1,40}["']?value["']? ?[:=] ?/), isSecret: isLiteralSecret },
  { before: joined("gi", /<\w{0,30}/, SECRET_NAME, />(?=[^\s<]{1,200}<\/)/), isSecret: isFilledIn },
  { before: joined("gi", AFTER_SECRET_NAME, /:[ \r]{0,2}\n[\s`]{0,30}/), isSecret: looksRandom },
  { before: /Authorization[\\"']{0,2}: ?[\\"']{0,2}(Bearer|Basic|token|Bot|ApiKey) /gi, isSecret: isLiteralSecret },

  // Sentences.
  { before: joined("gi", anyOf(PASSWORD, /\bpwd?/), IS), isSecret: isSpokenSecret },
  { before: joined("gi", /\b(key|token|secret|credentials?)/, IS), isSecret: looksRandom },
  { before: joined("gi", anyOf(AFTER_SECRET_NAME, /\btoken/), /( to| as| [-–]|["'],)? (?!-)/), isSecret: looksRandom },
  { before: /(密码|密钥|口令)(是|为)?[:：=]? ?(?=[!-~])/g, isSecret: isLiteralSecret },

  // Commands.
  { before: joined("gi", /--[\w-]{0,20}/, anyOf(SECRET_NAME, /token|pass/), /[ =](?!-)/), isSecret: isLiteralSecret },
  { before: /\bsshpass( -[^p\s]\S{0,20}){0,3} -p ?/g, isSecret: isFilledIn },
  { before: joined("g", /\b(mysql|mariadb|7z)\w{0,10}/, WORDS, /-p(?! )/), isSecret: isFilledIn },
  { before: joined("g", /\b((docker|podman|az|oc|registry) login|mongo\w{0,7})/, WORDS, /-p /), isSecret: isFilledIn },
  { before: joined("g", /\bredis-cli/, WORDS, /-a /), isSecret: isFilledIn },
  { before: joined("g", /\b(sqlcmd|zip|unzip)/, WORDS, /-P /), isSecret: isFilledIn },
  { before: joined("g", /\bldap\w{1,10}/, WORDS, /-w /), isSecret: isFilledIn },
  { before: joined("g", /\bsecret set/, WORDS, /(-b|--body) /), isSecret: isFilledIn },
  { before: /\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} /g, isSecret: isFilledIn },
  { before: /\s(-u ?|--user[ =])["']?(?![\d$]{1,6}:|\$\()[\w.@$-]{1,100}:(?!\/\/)/g, isSecret: isFilledIn },
  { before: /(-pass(in|out|word)? pass:|-(store|key)pass )/g, isSecret: isFilledIn },
  { before: /\b(identified( with \w{1,30})? by|(with|login|encrypted) password) (?=["'`])/gi, isSecret: isFilledIn },
];

/** A value is judged by this many characters. */
const JUDGED = 200;
const QUOTED = /^(?<quote>"""|\\?["'`]|“)(?<text>(\\[^\n]|[^\\\n])*?)(\k<quote>|”)/;
const OPENING_QUOTE = /^(\\?["'`]|\*\*)/;
const END_OF_WORD = /[\s`，。]|\\?["'](?!\w)|,\\?"|<\/|$/g;
const CLOSING_MARKS = /[,;.)}]{1,4}$/;

export function labelledKeysIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { before, isSecret } of LABELS) {
    before.lastIndex = 0;
    while (before.test(text)) {
      const span = secretAt(text, { place: before.lastIndex, isSecret });
      if (!span) continue;
      spans.push(span);
      before.lastIndex = span[1];
    }
  }
  return spans;
}

const SECRET_FIELD = joined("i", SECRET_NAME, /$/);
const DOUBTFUL_FIELD = joined("i", DOUBTFUL_NAME, /$/);

/** Whether a field of JSON, such as `{"password": "x"}`, holds a secret. */
export function isSecretField(name: string, text: string): boolean {
  const value = { text: text.slice(0, JUDGED), isQuoted: true };
  return SECRET_FIELD.test(name) ? isLiteralSecret(value) : DOUBTFUL_FIELD.test(name) && looksRandom(value);
}

function secretAt(text: string, { place, isSecret }: { place: number } & Pick<Label, "isSecret">): Span | undefined {
  const ahead = text.slice(place, place + JUDGED);
  const quoted = QUOTED.exec(ahead)?.groups;
  if (quoted) {
    const start = place + quoted.quote!.length;
    return isSecret({ text: quoted.text!, isQuoted: true }) ? [start, start + quoted.text!.length] : undefined;
  }
  const opening = OPENING_QUOTE.exec(ahead)?.[0].length ?? 0;
  const word = wordAt(ahead, opening);
  const isClosed = /^ ?[,;)}]/.test(ahead.slice(opening + word.length));
  if (!isSecret({ text: word, isQuoted: false, isClosed })) return undefined;
  const start = place + opening;
  return [start, start + wordAt(text, start).length];
}

function wordAt(text: string, start: number): string {
  END_OF_WORD.lastIndex = start;
  return text.slice(start, END_OF_WORD.exec(text)!.index).replace(CLOSING_MARKS, "");
}

/** In `password = password`, the second is a variable. */
function isAssignedSecret(value: Value): boolean {
  return isLiteralSecret(value) && (value.isQuoted || !/^(password|token|key)$/.test(value.text));
}

/** A sentence may also say "case-sensitive", or "8 characters". */
function isSpokenSecret(value: Value): boolean {
  return isLiteralSecret(value) && (value.isQuoted || !/^(\d\d?|[a-z]+-[a-z]+(ed|ive))$/.test(value.text));
}

function joined(flags: string, ...parts: RegExp[]): RegExp {
  return new RegExp(parts.map(({ source }) => source).join(""), flags);
}

function anyOf(...choices: RegExp[]): RegExp {
  return new RegExp(`(${choices.map(({ source }) => source).join("|")})`);
}
