/** The files and identifiers that the agent used soon after a cut, and had met before it. */
import { argumentsOf, callsIn, type Message } from "../../agent/messages.ts";
import { textsIn } from "../../input/mappings.ts";
import { NEXT_CALLS } from "./case.ts";

/** A word with an ending as a file has, or one in camelCase or snake_case. */
const WORD = /(?<![\w.-])[\w.-]{5,80}(?![\w.-])/g;
const FILE =
  /^[\w.-]*[A-Za-z][\w-]*\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|[ch]|[ch]pp|cs|swift|sh|sql|md|json|ya?ml|toml|css|html|txt)$/;
const IDENTIFIER = /^(?=.{5})[A-Za-z_]\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*$/;
/** About as long as a real summary. */
const LIST_CHARACTERS = 12_000;

export function namesUsed({ history, future }: Record<"history" | "future", readonly Message[]>): string[] {
  const calls = callsIn(future).slice(0, NEXT_CALLS);
  const used = new Set(namesIn(textIn([{ role: "assistant", content: "", reasoning: "", calls }])));
  return namesPresent([...used], history);
}

export function namesPresent(names: readonly string[], messages: readonly Message[]): string[] {
  const text = textIn(messages);
  return names.filter((name) => hasWhole(text, name));
}

/** The control: the latest names alone, which no model could work from. */
export function listOfNames(history: readonly Message[]): Message {
  const names = new Set<string>();
  let size = 0;
  for (const message of history.toReversed()) {
    if (size >= LIST_CHARACTERS) break;
    for (const name of namesIn(textIn([message]))) {
      if (size >= LIST_CHARACTERS || names.has(name)) continue;
      names.add(name);
      size += name.length + 1;
    }
  }
  return { role: "user", content: [...names].join(" ") };
}

function namesIn(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((word) =>
    FILE.test(word) ? word : word.split(/[.-]/).filter((part) => IDENTIFIER.test(part))
  );
}

function hasWhole(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + name.length] ?? ""))) return true;
  }
  return false;
}

/** Of a call only the values count, since the names of its arguments are the tool's. */
function textIn(messages: readonly Message[]): string {
  const values = callsIn(messages).flatMap((call) => textsIn(argumentsOf(call) ?? call.arguments));
  return [...messages.map(({ content }) => content), ...values].join("\n");
}
