/** The helpers that a change adds for itself, and that its tests call all the same. No other right fix would have them. */
import { posix } from "node:path";
import { textAt } from "../../sandbox/files.ts";
import { addedCode, type Change } from "./change.ts";
import { isCode } from "./file_kinds.ts";
import { testedGoDeclarations } from "./go_names.ts";

const DECLARED = /\b(?:def|class|function\*?|export const) +([A-Za-z_$][\w$]*)/g;
const PRIVATE = /^_[^_]/;

export function testedPrivateNames(change: Change): string[] {
  const newCode = (path: string): string => addedCode(change, path).join("\n");
  const tests = [...change.tests.written.keys()].filter(isCode).map(newCode).join("\n");
  const used = new Set(tests.match(/[\w$]+/g));
  const paths = [...change.solution.written.keys()].filter(isCode);
  const known = new Set(paths.flatMap((path) => textAt(change.before, path).match(/[\w$]+/g) ?? []));
  const imports = tests.match(/^.*\b(import|from|require)\b.*$/gm) ?? [];
  return paths.flatMap((path) => {
    const { name: stem, ext } = posix.parse(path);
    if (ext === ".go") {
      return testedGoDeclarations(change, { path, tests }).map(({ name }) => name).filter((name) =>
        /^[a-z_]/.test(name)
      );
    }
    const isFromPrivateFile = PRIVATE.test(stem) && imports.some((line) => line.includes(stem));
    const isPrivate = (name: string): boolean => isFromPrivateFile || PRIVATE.test(name);
    const declared = [...newCode(path).matchAll(DECLARED)].map(([, name]) => name!);
    return declared.filter((name) => used.has(name) && !known.has(name) && isPrivate(name));
  });
}
