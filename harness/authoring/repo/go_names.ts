/** What a Go file declares. One name that is missing stops a whole package's tests from compiling. */
import { posix } from "node:path";
import { textAt } from "../../sandbox/files.ts";
import type { Change } from "./change.ts";

const FUNCTION = /^func (?:\([^)]*\) )?(\w+).*?(?= \{( .*)?$|$)/gm;
const SINGLE = /^(?:var|const|type) (\w+).*/gm;
/** A struct, an interface, or a group of variables, constants or types. */
const BLOCK = /^(?:(?:var|const|type) \(|type .* (?:struct|interface) \{)$[^]*?^[)}]/gm;
const MEMBER = /^\t(\w+).*/gm;
/** Any other value may be part of the solution. */
const PLAIN_VALUE = /= (true|false|-?\d+)$/;

export interface GoDeclaration {
  readonly name: string;
  /** Its first line, without a body. */
  readonly text: string;
}

function goDeclarations(source: string): GoDeclaration[] {
  const code = source.replace(/\r$|(^|[ \t]+)\/\/.*/gm, "");
  const members = (code.match(BLOCK) ?? []).flatMap((block) => [...block.matchAll(MEMBER)]);
  return [...code.matchAll(FUNCTION), ...code.matchAll(SINGLE), ...members].map(([line, name]) => {
    const whole = line.trim().replace(/\s+/g, " ").replace(/ \{$| `.*`$/, "");
    return { name: name!, text: PLAIN_VALUE.test(whole) ? whole : whole.replace(/ = .*/, "") };
  });
}

/** Those that the change adds to a file or alters there, and that the new lines of its `tests` use. */
export function testedGoDeclarations(
  change: Change,
  { path, tests }: { path: string; tests: string },
): GoDeclaration[] {
  // A declaration may have moved between the files of its package.
  const inPackage = (other: string): boolean => other.endsWith(".go") && posix.dirname(other) === posix.dirname(path);
  const before = [...change.before.keys()].filter(inPackage).map((other) => textAt(change.before, other)).join("\n");
  const after = textAt(change.after, path);
  const withoutValue = (text: string): string => text.replace(PLAIN_VALUE, "").trim();
  const old = new Set(goDeclarations(before).map(({ text }) => withoutValue(text)));
  const code = tests.replace(/"(?:[^"\\\n]|\\.)*"|`[^`]*`|\/\/.*/g, "");
  const isUsed = ({ name, text }: GoDeclaration): boolean => {
    // A test's own variables and fields have short, common names too.
    const isOwn = new RegExp(`^\\s+${name} +[\\w*[]|\\bvar ${name}\\b|\\b${name}(, \\w+)* :=`, "m").test(code);
    return text.startsWith("func ") ? new RegExp(`\\b${name}[([]`).test(code) : !isOwn && hasWord(code, name);
  };
  return goDeclarations(after).filter((one) => !old.has(withoutValue(one.text)) && one.name !== "_" && isUsed(one));
}

function hasWord(text: string, word: string): boolean {
  return new RegExp(`\\b${word}\\b`).test(text);
}
