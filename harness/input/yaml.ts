import { CST, type Document, isAlias, isMap, isNode, isSeq, Lexer, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { messageOf, UsageError } from "./errors.ts";
import { decodeText } from "./files.ts";
import { foldKey, mainIssue, plainIssue } from "./schema.ts";

const MAX_DEPTH = 64;
const ODD_SPACE = "has a no-break space, as pasted text can. Type a plain space there";

const HINTS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Text that holds ": " must be in quotes; otherwise check the indentation',
  MULTILINE_IMPLICIT_KEY: 'Text that holds ": " must be in quotes; otherwise check the indentation',
  BAD_ALIAS: 'Text that starts with "*" or "&" must be in quotes',
  BAD_DQ_ESCAPE: "Use single quotes around text with backslashes",
  TAB_AS_INDENT: "Indent with spaces",
};

/** Reads a YAML file that must fit `schema`. Any fault is a `UsageError` that names the file and the line. */
export function readYaml<T>(file: { name: string; bytes: Uint8Array; maxMiB?: number }, schema: z.ZodType<T>): T {
  const { maxMiB = 2 } = file;
  if (file.bytes.length > maxMiB * 1024 * 1024) {
    throw new UsageError(
      `${file.name}:1: is larger than the limit of ${maxMiB} MiB. Move bulk data into files of its own`,
    );
  }
  const source = decodeText(file.bytes, file.name).replace(/\r\n?/g, "\n");
  const fail = (offset: number, message: string): UsageError =>
    new UsageError(`${file.name}:${source.slice(0, offset).split("\n").length}: ${message}`);

  const oddSpace = /^[ -]*(?:\w+:)?\u00a0/m.exec(source);
  const tooDeep = firstTooDeep(source);
  if (tooDeep !== undefined) throw fail(tooDeep, `is nested more than ${MAX_DEPTH} levels deep. Flatten it`);
  // The library's own check for repeated keys takes quadratic time; `firstFault` does not.
  const document = parseDocument(source, { prettyErrors: false, uniqueKeys: false, merge: true });
  const [error] = [...document.errors, ...document.warnings];
  if (error && oddSpace) throw fail(oddSpace.index, ODD_SPACE);
  if (error) throw fail(error.pos[0], `${error.message}. ${HINTS[error.code] ?? "Check the quotes and indentation"}`);
  const fault = firstFault(document);
  if (fault) throw fail(...fault);

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw fail(0, messageOf(error));
  }
  const result = schema.safeParse(data, { error: plainIssue });
  if (result.success) return result.data;
  if (oddSpace) throw fail(oddSpace.index, ODD_SPACE);
  const issue = mainIssue(result.error.issues);
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]!] : issue.path;
  const subject = issue.path.map((key) => typeof key === "number" ? `[${key + 1}]` : `.${String(key)}`).join("");
  throw fail(offsetOf(document, path), subject ? `${subject.replace(/^\./, "")}: ${issue.message}` : issue.message);
}

/** Finds runaway nesting from the tokens alone, before the recursive parser meets it. */
function firstTooDeep(source: string): number | undefined {
  let offset = 0;
  let brackets = 0;
  let dashes = 0;
  let indents: number[] = [];
  let previous: string | null = "newline";
  for (const token of new Lexer().lex(source)) {
    const type: string | null = previous === "scalar" ? null : CST.tokenType(token);
    if (type === "flow-seq-start" || type === "flow-map-start") brackets++;
    if (type === "flow-seq-end" || type === "flow-map-end") brackets--;
    if (type === "seq-item-ind" || type === "explicit-key-ind") dashes++;
    if (type === "newline") dashes = 0;
    if (previous === "newline" && type === "space") {
      indents = [...indents.filter((n) => n < token.length), token.length];
    }
    if (brackets + dashes + indents.length > MAX_DEPTH) return offset;
    if (type !== "scalar" && type !== "doc-mode") offset += token.length;
    previous = type;
  }
  return undefined;
}

/** A repeated key, or an alias that leads nowhere or into itself. */
function firstFault(document: Document): [offset: number, message: string] | undefined {
  let fault: [number, string] | undefined;
  const anchors = new Map<string, unknown>();
  visit(document, (_key, node, parents) => {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) fault = [node.range![0], `"*${node.source}" names no anchor. ${HINTS.BAD_ALIAS}`];
      else if (parents.some((parent) => parent === target)) fault = [node.range![0], "an alias holds itself"];
    } else if (isNode(node) && node.anchor) anchors.set(node.anchor, node);
    const seen = new Set<string>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (seen.has(String(key)) && isNode(key)) fault ??= [key.range![0], `the key "${key}" is given twice. Keep one`];
      seen.add(String(key));
    }
    return fault ? visit.BREAK : undefined;
  });
  return fault;
}

/** Where `path` stands in the source, or the nearest part of it that is there. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.findLast((item) => foldKey(String(item.key)) === foldKey(String(key))) : null;
    const item: unknown = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(item)) break;
    offset = item.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

/** The keys of the mapping under `name`, in the file's order. An object lists keys that are whole numbers first. */
export function keysInOrder(file: { name: string; bytes: Uint8Array }, name: string): string[] {
  const { contents } = parseDocument(decodeText(file.bytes, file.name), { uniqueKeys: false });
  const found = isMap(contents) && contents.items.find(({ key }) => foldKey(String(key)) === foldKey(name))?.value;
  return isMap(found) ? found.items.map(({ key }) => String(key)) : [];
}
