/**
 * Adds our hook to an agent's JSON settings, and takes it out. Adding only inserts text, so removing can give back the same
 * bytes. The library's own edits would format the neighbours anew.
 */
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { UsageError } from "../../input/errors.ts";

export interface HookEntry {
  readonly matcher: string;
  readonly hook: Readonly<Record<string, unknown>>;
}

/** What adding had to make, which the text no longer shows. */
export interface Added {
  /** How many of `PATH` were there. */
  readonly depth: number;
  /** The text that it put before the closing bracket of an empty list or mapping. */
  readonly padding: string;
}

export interface Settings {
  readonly name: string;
  readonly text: string;
}

const PATH = ["hooks", "SessionStart"] as const;
const OUR_COMMAND = /harnesslab[/\\]restore\.mjs'? | protect --hook /;

/** The entry of ours that it has. */
export function hookIn(settings: Settings): HookEntry | undefined {
  const hook = ourHook(parse(settings));
  if (!hook) return undefined;
  const group = hook.parent!.parent!.parent!;
  return { matcher: getNodeValue(group).matcher, hook: { ...getNodeValue(hook) } };
}

export function withHook(settings: Settings, { matcher, hook }: HookEntry): { text: string; added: Added } {
  const { text } = settings;
  const found = containers(parse(settings), settings);
  const container = found.at(-1)!;
  const depth = found.length - 1;
  const group = { matcher, hooks: [hook] };
  const isList = depth === PATH.length;
  const value = isList ? group : depth === 1 ? [group] : { SessionStart: [group] };

  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", container.offset) + 1))![0];
  const written = `\n${isList ? "" : `"${PATH[depth]}": `}${JSON.stringify(value, null, unit)}`;
  const item = written.replaceAll("\n", lineBreak + outer + unit);

  const close = container.offset + container.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const last = container.children!.at(-1);
  const padding = !last && !text.slice(end, close).includes("\n") ? lineBreak + outer : "";
  const lastEnd = last ? last.offset + last.length : end;
  const hasComma = last !== undefined && commaAfter(text, last) !== undefined;
  const [before, after] = !last ? ["", padding] : hasComma ? ["", ","] : [",", ""];
  return {
    text: text.slice(0, lastEnd) + before + text.slice(lastEnd, end) + item + after + text.slice(end),
    added: { depth, padding },
  };
}

/** It also takes out the lists and mappings that adding made, unless the user has put something else there. */
export function withoutHook(settings: Settings, { depth, padding }: Added = { depth: 0, padding: "" }): string {
  const { text } = settings;
  if (!OUR_COMMAND.test(text)) return text;
  const root = parse(settings);
  let item = ourHook(root);
  if (!item) return text;
  const there = containers(root, settings).slice(0, depth + 1);
  while (item.parent!.children!.length === 1 && !there.includes(item.parent!)) {
    const owner: Node = item.parent!.parent!;
    item = owner.type === "property" ? owner : item.parent!;
    // A group's matcher goes with its hooks.
    if (item.parent!.parent?.type === "array" && item.type === "property") item = item.parent!;
  }
  const siblings = item.parent!.children!;
  const previous = siblings[siblings.indexOf(item) - 1];
  const comma = commaAfter(text, item) ?? (previous && commaAfter(text, previous));
  const start = text.slice(0, item.offset).replace(/(\r?\n)?[ \t]*$/, "").length;
  const itemEnd = item.offset + item.length;
  const end = itemEnd + (siblings.length === 1 && text.startsWith(padding, itemEnd) ? padding.length : 0);
  const withoutComma = (from: number, to: number): string =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  return withoutComma(0, start) + withoutComma(end, text.length);
}

function parse({ name, text }: Settings): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  } catch {
    throw new UsageError(`${name}: is nested too deeply to read. Nothing was changed`);
  }
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new UsageError(`${name}:${line}: is not valid JSON (${cause}). Fix it, and try again. Nothing was changed`);
  }
  return root!;
}

/** The root, and those of `PATH` that are there. */
function containers(root: Node, { name }: Settings): Node[] {
  const hooks = valueNamed(root, PATH[0]);
  const found = [root, hooks, valueNamed(hooks, PATH[1])].filter((node) => node !== undefined);
  const wrong = found.findIndex(({ type }, depth) => type !== (depth === PATH.length ? "array" : "object"));
  if (wrong < 0) return found;
  const what = wrong === 0 ? "it" : `"${PATH.slice(0, wrong).join(".")}"`;
  throw new UsageError(`${name}: ${what} must be a ${wrong === PATH.length ? "list" : "mapping"}. Nothing was changed`);
}

function ourHook(root: Node): Node | undefined {
  const itemsIn = (node: Node | undefined): Node[] => node?.type === "array" ? node.children! : [];
  const groups = itemsIn(valueNamed(valueNamed(root, PATH[0]), PATH[1]));
  const hooks = groups.flatMap((group) => itemsIn(valueNamed(group, "hooks")));
  return hooks.find((hook) => OUR_COMMAND.test(String(valueNamed(hook, "command")?.value)));
}

/** Of two with one name, the agents read the last. */
function valueNamed(node: Node | undefined, name: string): Node | undefined {
  const properties = node?.type === "object" ? node.children! : [];
  return properties.findLast(({ children }) => children![0]!.value === name)?.children?.[1];
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
