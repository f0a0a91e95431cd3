/** The functions, classes, options and fields that a change adds and its tests use. */
import { textAt } from "../../sandbox/files.ts";
import { literalPattern } from "../../text/literal_pattern.ts";
import { brief } from "../../text/shorten.ts";
import { addedLines, type Change } from "./change.ts";
import { testedGoDeclarations } from "./go_names.ts";

const NAME = /[A-Za-z_$][\w$]*/g;
const TEXTS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const COMMENTS = /"""[^]*?"""|\/\*[^]*?\*\/|(^|\s)(#|\/\/|\* ).*/gm;
const DECLARING = "(?:def|class|function\\*?|fn|interface|type|enum|struct)";
const CONTROL_WORDS = /^(if|for|while|switch|catch|with|function|constructor|def|class|return|async|await)$/;
const MAX_SIGNATURE_LINES = 15;

/** One line for each: where it is, and how it is declared. */
export function neededNames(change: Change, { paths, tests }: { paths: readonly string[]; tests: string }): string[] {
  const used = namesIn(tests.replace(COMMENTS, ""));
  const notes = paths.flatMap((path) => {
    if (path.endsWith(".go")) {
      return testedGoDeclarations(change, { path, tests }).map(({ text }) => `\`${brief(text, 300)}\` in \`${path}\``);
    }
    const known = namesIn(codeOf(textAt(change.before, path)));
    const code = textAt(change.after, path).replace(COMMENTS, "");
    const present = namesIn(codeOf(code));
    const added = [...namesIn(addedLines(change, path).join("\n"))]
      .filter((name) => used.has(name) && present.has(name) && !known.has(name) && !CONTROL_WORDS.test(name));
    const signatures = signaturesIn(code);
    return added.flatMap((name) => {
      const note = noteOn(name, { code, signatures, tests });
      return note ? `\`${note}\` in \`${path}\`` : [];
    });
  });
  return [...new Set(notes)];
}

function namesIn(text: string): Set<string> {
  return new Set(text.match(NAME));
}

function codeOf(text: string): string {
  return text.replace(COMMENTS, "").replace(TEXTS, '""');
}

/** Nothing for a name that the tests have only by chance, such as a local variable. */
function noteOn(
  name: string,
  { code, signatures, tests }: { code: string; signatures: readonly string[]; tests: string },
): string | undefined {
  const word = `(?<![\\w$])${literalPattern(name)}(?![\\w$])`;
  const has = (text: string, source: string): boolean => new RegExp(source, "m").test(text);
  const own = signatures.find((line) => has(line, `${DECLARING} ${word}|^(\\w+ )*${word}\\s*[(<=]`));
  if (own) return own;
  // An option is passed by its name, and a field is read by its name.
  if (!has(tests, `[(,{]\\s*${word}\\s*(=(?!=)|:)|\\.${word}(?!\\()`)) return constantNamed(name, { code, word });
  const taker = signatures.find((line) => has(line, `[(,{]\\s*\\**${word}`));
  const field = new RegExp(`^\\s*(readonly )?${word}\\??:.*?(?=[;,]?\\s*$)`, "m").exec(code)?.[0].trim();
  const isRead = has(code, `\\b(this|self|opt\\w*|config\\w*|settings)\\??\\.${word}`);
  return taker ?? field ?? (isRead ? name : constantNamed(name, { code, word }));
}

function constantNamed(name: string, { code, word }: { code: string; word: string }): string | undefined {
  const declared = `^(export (const|let) |(module\\.)?exports\\.)?${word}\\s*[:=]|^export \\{[^}]*${word}`;
  return new RegExp(declared, "m").test(code) ? name : undefined;
}

/** The first lines of each function, method and class, up to its body. */
function signaturesIn(code: string): string[] {
  const lines = code.split(/\r?\n/);
  const declaration = new RegExp(`^\\s*((export|default|async|abstract|declare|pub) )*${DECLARING} [\\w$(]`);
  const arrow = /^export const [\w$]+ = (async )?\(/;
  const method = /^\s+((static|async|public|get|set) )*([\w$]+)\(.*\)(:.*)? \{$/;
  return lines.flatMap((line, index) => {
    const isMethod = !CONTROL_WORDS.test(method.exec(line)?.[3] ?? "if") && !/=>|\bfunction\b/.test(line);
    if (!declaration.test(line) && !arrow.test(line) && !isMethod) return [];
    const joined = lines.slice(index, index + MAX_SIGNATURE_LINES).map((part) => part.trim()).join(" ");
    const head = line.includes("(") ? withoutBody(joined) : line.trim().replace(/\s*[{:]$/, "");
    return brief(head.replace(/\( /g, "(").replace(/,? \)/g, ")"), 300);
  });
}

/** Up to the bracket that closes the parameters, and the type that it returns. The body is part of the solution. */
function withoutBody(code: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of code.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth > 0) continue;
    const returns = /\bdef /.test(code.slice(0, index)) ? /^ -> [^:]+/ : /^: [^{=]+?(?= ?(\{|=>))/;
    const isClass = /^class /.test(code);
    return code.slice(0, index + 1) + (isClass ? "" : returns.exec(code.slice(index + 1))?.[0] ?? "");
  }
  return code.slice(0, code.indexOf("("));
}
