/** The messages and other exact texts that a change adds and its tests compare with. */
import { textAt } from "../../sandbox/files.ts";
import { addedCode, type Change } from "./change.ts";

const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`((?:[^`\\\n]|\\.)*)`/g;
const PLACEHOLDER = /\$?\{[^}]*\}|%(?:\(\w+\))?[sdrqvw]/;
const EXAMPLE_OR_IMPORT = /^\s*(>>>|import |from |export .* from )|\brequire\(/;
const GO_IMPORTS = /^import \([^)]*\)/gm;
const MIN_LENGTH = 4;

export function neededTexts(
  change: Change,
  { paths, tests: allTests }: { paths: readonly string[]; tests: string },
): string[] {
  // A word in a comment or in a test's title is compared with nothing.
  const tests = allTests.replace(/^\s*(#|\/\/|\/?\* ).*|\b(it|test|describe)\((["'`]).*?\3/gm, "");
  // A test often looks for a few words of a message.
  const phrases = literalsIn(tests).filter((text) => /\p{L} \p{L}/u.test(text));
  const texts = paths.flatMap((path) => {
    const before = textAt(change.before, path);
    const code = withoutDocstrings(textAt(change.after, path)).replace(GO_IMPORTS, "");
    const lines = addedCode(change, path).filter((line) => !EXAMPLE_OR_IMPORT.test(line) && code.includes(line));
    return literalsIn(lines.join("\n")).filter((text) => {
      const parts = text.split(PLACEHOLDER).map((part) => part.trim());
      const isNew = (part: string): boolean => isTelling(part) && !before.includes(part);
      return parts.some((part) => isNew(part) && tests.includes(part)) ||
        phrases.some((phrase) => isNew(phrase) && text.includes(phrase));
    });
  });
  return [...new Set(texts)].map((text) => `"${text}"`);
}

function literalsIn(code: string): string[] {
  return [...code.matchAll(LITERAL)].map(([, double, single, back]) => double ?? single ?? back!);
}

function withoutDocstrings(code: string): string {
  return code.replace(/^\s*r?"""[^]*?"""/gm, "");
}

/** A short word is in any test by chance, unless it is in another script. */
function isTelling(text: string): boolean {
  return /\p{L}/u.test(text) && (text.length >= MIN_LENGTH || /[^ -~]/.test(text));
}
