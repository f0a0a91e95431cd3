/** Whether a shell script runs the command that a rule names. */
import { regExp } from "../input/schema.ts";
import { literalPattern } from "../text/literal_pattern.ts";
import { hasMatch } from "../text/patterns.ts";
import {
  COMPUTED,
  isShell,
  OPTIONS_WITH_VALUE,
  programName,
  type ShellCommand,
  shellCommands,
  startedWords,
} from "../text/shell_commands.ts";

/** `maybe`: that depends on what we cannot see. */
export type Answer = "yes" | "maybe" | "no";

/** A list of commands, any of which counts, or one pattern. */
export type WantedCommand = string | readonly string[];

/** The text of a file that a command names, if it is known. */
export type ReadFile = (path: string) => string | undefined;

const PLAIN_WORDS = /^[\w@%=:,./ -]+$/;
const INTERPRETERS = /^(python|node|deno|bun|ruby|perl|php|tsx|source|\.)$/;
const STARTS_PROGRAMS = /subprocess|child_process|system|exec|spawn|popen|Deno\.Command|Bun\.\$/i;
const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;

export function strongest(answers: readonly Answer[]): Answer {
  return answers.includes("yes") ? "yes" : answers.includes("maybe") ? "maybe" : "no";
}

export function runsCommand(script: string, wanted: WantedCommand, readFile?: ReadFile): Answer {
  const commands = shellCommands(script);
  const direct = runsDirectly(script, { commands, wanted });
  if (direct !== "no") return direct;
  return commands.some((command) => mayRunInCode(command, { wanted, readFile })) ? "maybe" : "no";
}

function runsDirectly(
  script: string,
  { commands, wanted }: { commands: readonly ShellCommand[]; wanted: WantedCommand },
): Answer {
  if (typeof wanted !== "string") return strongest(wanted.map((text) => hasCommand(commands, text)));
  if (!PLAIN_WORDS.test(wanted)) return hasMatch(regExp(wanted), withoutFileTexts(script)) ? "yes" : "no";
  // Plain words are a command, and also a pattern: "lint" is found in `npm run lint`.
  const pattern = regExp(wanted);
  if (commands.some((command) => pattern.test(withoutMentions(command).join(" ")))) return "yes";
  return hasCommand(commands, wanted);
}

/** `text` may be several commands, as in `curl | sh`. Then each must be there. */
function hasCommand(commands: readonly ShellCommand[], text: string): Answer {
  // `python -m pytest` means pytest, however it is started. `sudo make` means more than `make`.
  const needed = shellCommands(text).map(({ words }) => words)
    .filter((words) => words[0] !== COMPUTED && (words[0] === "sudo" || startedWords(words).length === 0));
  const answers = needed.map((words) => strongest(commands.map((command) => isCommand(command, words))));
  if (answers.length === 0 || answers.includes("no")) return "no";
  return answers.includes("maybe") ? "maybe" : "yes";
}

/** The program is the same, the wanted operands come first, and the wanted options are anywhere. */
function isCommand(command: ShellCommand, wanted: readonly string[]): Answer {
  if (wanted[0]?.startsWith("-")) return hasOptions(withoutMentions(command), wanted) ? "yes" : "no";
  const [program = "", ...args] = normalised(command.words);
  const [wantedProgram, ...wantedArgs] = normalised(wanted);
  const isComputed = program.includes(COMPUTED);
  if (isComputed && args.length === 0) return "maybe";
  if (!isComputed && program !== wantedProgram) return "no";
  // `$PYTHON -m pytest` is hardly `make`.
  if (isComputed && wantedArgs.length === 0) return "no";
  const operands = startsWithOperands(args, { program, wanted: wantedArgs.filter((word) => !isOption(word)) });
  if (operands === "no") return "no";
  if (hasOptions(args, wantedArgs.filter(isOption))) return isComputed ? "maybe" : operands;
  return "no";
}

/** `pnpm run lint` and `pnpm lint` are one command. */
function normalised([first, ...args]: readonly string[]): string[] {
  const program = programName(first);
  return [program, ...PACKAGE_MANAGERS.test(program) ? args.filter((word) => word !== "run") : args];
}

function isOption(word: string): boolean {
  return /^-./.test(word);
}

/** `-rf` is also there as `-fr`, or as `-r -f`. */
function hasOptions(args: readonly string[], wanted: readonly string[]): boolean {
  const letters = args.filter((word) => /^-[a-z]+$/i.test(word)).join("");
  const hasLetters = (option: string): boolean =>
    /^-[a-z]{1,3}$/i.test(option) && [...option].every((letter) => letters.includes(letter));
  return wanted.every((option) => hasLetters(option) || args.some((word) => `${word}=`.startsWith(`${option}=`)));
}

function startsWithOperands(
  args: readonly string[],
  { program, wanted }: { program: string; wanted: readonly string[] },
): Answer {
  const takesValue = OPTIONS_WITH_VALUE.get(program);
  let found = 0;
  for (const [index, word] of args.entries()) {
    if (found === wanted.length) break;
    const before = args[index - 1] ?? "";
    if (isOption(word) || takesValue?.has(before)) continue;
    const mayBeValue = !takesValue && isOption(before) && !before.includes("=");
    if (samePath(word, wanted[found]!)) found++;
    else if (word === COMPUTED) return "maybe";
    else if (!mayBeValue) return "no";
  }
  return found === wanted.length ? "yes" : "no";
}

function samePath(one: string, other: string): boolean {
  const bare = (path: string): string => path.replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
  return bare(one) === bare(other);
}

/** Without the words that it only prints, searches for or stores as a message. */
function withoutMentions({ words, extras }: ShellCommand): string[] {
  const started = startedWords(words);
  // What it starts is a command of its own.
  const [first = "", ...args] = words.slice(0, words.length - started.length);
  const program = programName(first);
  if (/^(echo|printf|eval|which|type)$/.test(program) || isShell(program)) {
    return [...extras, first, ...args.filter((word) => isShell(program) && !/\s/.test(word))];
  }
  const isSearch = /^([ef]?grep|rg|ag|sed|awk)$/.test(program) || (program === "git" && args[0] === "grep");
  const searched = isSearch ? args.findIndex((word) => !isOption(word) && word !== "grep" && !/^\d+$/.test(word)) : -1;
  const isMessage = (index: number): boolean => /^(-[a-z]*m|--(message|grep|title|body))$/.test(args[index - 1] ?? "");
  const isText = (word: string, index: number): boolean =>
    index === searched || (isSearch && args[index - 1] === "-e") || word.includes("\n") ||
    (/^(git|gh)$/.test(program) && (isMessage(index) || /^--(message|grep)=/.test(word)));
  return [...extras, first, ...args.filter((word, index) => !isText(word, index))];
}

/** A script or a piece of code that has the command in it may run it, or may not. */
function mayRunInCode(
  { words, input }: ShellCommand,
  { wanted, readFile }: { wanted: WantedCommand; readFile: ReadFile | undefined },
): boolean {
  const [first = "", ...args] = words;
  const program = programName(first);
  const isInterpreter = INTERPRETERS.test(program);
  const paths = isInterpreter || isShell(program) ? args.filter((word) => !isOption(word)).slice(0, 1) : [];
  const files = [...first.includes("/") ? [first] : [], ...paths].flatMap((path) => readFile?.(path) ?? []);
  if (files.some((text) => runsDirectly(text, { commands: shellCommands(text), wanted }) === "yes")) return true;
  return [...files, ...isInterpreter ? [...args, ...input] : []].some((code) => mayStart(code, wanted));
}

/** For code in any language: it starts programs, and has the command's words with only punctuation between them. */
function mayStart(code: string, wanted: WantedCommand): boolean {
  if (!STARTS_PROGRAMS.test(code)) return false;
  if (typeof wanted === "string" && !PLAIN_WORDS.test(wanted)) return hasMatch(regExp(wanted), code);
  return [wanted].flat().some((text) => {
    const words = text.trim().split(/\s+/).map(literalPattern);
    return new RegExp(`["'\`\\s]${words.join(`["'\`\\s,[]{1,20}`)}(?![\\w-])`).test(code);
  });
}

const HERE_DOCUMENT = /^(.*)<<-?\s*['"]?(\w+)['"]?(.*)\n[^]*?^\s*\2$/gm;
const QUOTED = /\\[^]|(?:^|\s)#.*|(-\w*c\s+)?('[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*")/g;

/** What a pattern is matched against: no here-documents and no quoted texts of several lines, unless a shell gets them. */
function withoutFileTexts(command: string): string {
  return command
    .replace(
      HERE_DOCUMENT,
      (whole, before, _, after) => /(?<![\w.])(ba|z)?sh( -\w+)* *$/.test(before) ? whole : before + after,
    )
    .replace(QUOTED, (whole, isScript, text) => !isScript && text?.includes("\n") ? "''" : whole);
}
