/** What a rule has in backticks: a command, or code that a pattern can find. In doubt, it is neither. */
import { literalPattern } from "../text/literal_pattern.ts";

const PROGRAMS =
  "git gh npm npx pnpm pnpx yarn bun bunx deno node pip pip3 pipx pipenv uv uvx poetry conda python python3 " +
  "pytest ruff mypy tox jest vitest eslint prettier tsc cargo go gofmt golangci-lint make just mise gradle mvn dotnet " +
  "rm sudo curl wget docker kubectl helm terraform sed awk cat grep rg pre-commit";
/** A known program, a script, or anything with a flag. */
const COMMAND = new RegExp(`^(${PROGRAMS.replaceAll(" ", "|")})( |$)|^\\./\\S+ |(^| )--?[a-z]`);
const FILE_NAME = /^\.\w+$|\.(json|ya?ml|toml|lock|md|txt|[cm]?[jt]sx?|py|go|rs|sh)$|^[\w.-]*\/[\w./-]*$/;
/** `<file>`, `...` and `*` stand for something else, and `$name` is often a skill's. */
const PLACEHOLDER = /<[\w -]+>|\[[\w -]+\]|(^| )\.\.\.|…|\*|^[$/][\w:-]+$/;
const STARTS_CODE = /^(as|export|import|from|const|let|var|new|type|except|catch|eval|unsafe|with|use|pub|async) /;
/** These are in code everywhere, in ways that a pattern cannot tell from prose, or they are programs too. */
const UNCLEAR =
  /^(null|undefined|this|self|else|true|false|unknown|object|find|cd|echo|ls|head|tail|test|time|env|type)$/;

export function isCommand(code: string): boolean {
  return COMMAND.test(code);
}

/** Whether it can be looked for as it is. A short flag alone, such as `-f`, means something else to each program. */
export function isLiteralCommand(code: string): boolean {
  return !PLACEHOLDER.test(code) && !/^-($|[^-]|-$)/.test(code) && !code.endsWith("\\");
}

/** Such as `os.path`, `node:fs` or `print()`. */
export function isQualifiedName(code: string): boolean {
  return /^[\w@/-]*([.:]+\w+)+(\(\))?$|^\w+\(\)$/.test(code) && !FILE_NAME.test(code);
}

/** Finds `code` in a source file. A word of English is found only where it is used as code. */
export function codePattern(code: string): string | undefined {
  if (FILE_NAME.test(code) || UNCLEAR.test(code) || !/\w/.test(code)) return undefined;
  if (PLACEHOLDER.test(code) && code !== "import *" && code !== "export *") return undefined;
  if (/^(any|[A-Z][a-z]+)$/.test(code)) return `(?:: |-> |\\bas |[<[|,] ?)${code}\\b(?! [a-z])|\\b${code}[[<(]`;
  if (/^[a-z]+$/.test(code)) {
    return `\\b${code}(?:!?\\(|\\.\\w| \\{)|^[ \\t]*(?:export )?${code}\\b|${importPattern(code)}`;
  }
  // Plain words may be a command of a program that we do not know.
  if (/^[a-z][\w-]*( [\w-]+)+$/.test(code) && !STARTS_CODE.test(code)) return undefined;
  return literalPattern(code.replace(/\(\)$/, "(")).replace(/^(?=\w)/, "\\b").replace(/(?<=\w)$/, "\\b");
}

/** Finds an import of exactly that module, in JavaScript or Python, or in Go on one line. */
export function importPattern(module: string): string | undefined {
  if (!/^(@?[a-z][\w:.-]*)(\/[\w.-]+)*$/.test(module) || /[A-Z]/.test(module)) return undefined;
  const name = literalPattern(module);
  return `(?:from |import |import\\(|require\\()["']${name}["']|^[ \\t]*(?:import|from) ${name}(?![\\w-])(?! from)`;
}
