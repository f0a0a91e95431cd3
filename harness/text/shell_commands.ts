/** The programs that a shell script starts, read with a parser. Nothing is run. */
import { posix } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";

/** A word whose value is known only at run time, such as `$1`. No real word has this character. */
export const COMPUTED = "\0";

export interface ShellCommand {
  /** The program as it was typed, and its arguments, without quotes. */
  readonly words: readonly string[];
  /** Variables that are set for it, and the files of its redirects. */
  readonly extras: readonly string[];
  /** Its here-documents and here-strings. */
  readonly input: readonly string[];
}

/** Programs that start the command which follows their own options. */
const STARTERS = words("sudo doas env time timeout nice nohup setsid stdbuf watch xargs command exec npx bunx uvx");
const PROJECT_RUNNERS = words("uv poetry pdm hatch pipenv");
const SHELLS = words("sh bash zsh dash ksh");

/** By program: its options that take the next word as their value, and can stand before what it runs. */
export const OPTIONS_WITH_VALUE: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ["git", words("-C -c --git-dir --work-tree --namespace")],
  ["sudo", words("-u -g -C -D")],
  ["doas", words("-u")],
  ["env", words("-u -C")],
  ["timeout", words("-s -k")],
  ["nice", words("-n")],
  ["watch", words("-n")],
  ["xargs", words("-I -n -P -d -L -s -E -a")],
  ["npx", words("-p --package")],
  ["uv", words("-p --python --with --project --directory --group --extra --package")],
  ["uvx", words("-p --python --with --from")],
]);

/** Commands that start commands, as in `sudo env sh -c ...`. Past this, what runs counts as computed. */
const MAX_DEPTH = 20;
const UNKNOWN_COMMAND: ShellCommand = { words: [COMPUTED], extras: [], input: [] };

function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

/** Every command, whether or not a condition lets it run. `sudo git push` gives itself, and then `git push`. */
export function shellCommands(script: string): ShellCommand[] {
  const reader = new ScriptReader();
  reader.read(script, 0);
  return reader.commands;
}

/** Without its folder, and for Python and pip without its version. */
export function programName(word = ""): string {
  return posix.basename(word).replace(/^(python|pip)[\d.]+$/, "$1");
}

export function isShell(program: string): boolean {
  return SHELLS.has(program);
}

class ScriptReader {
  readonly commands: ShellCommand[] = [];
  /** What the script has set so far. */
  readonly #variables = new Map<string, string>();

  read(script: string, depth: number): void {
    // A list in place of recursion, so that no nesting can fill the stack.
    const waiting: SyntaxNode[] = [parse(script)];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (node.type === "Command") this.#add(this.#simpleCommand(node), depth);
      if (node.type === "Assignment" && node.value.type === "Word") this.#assign(node.name, this.#value(node.value));
      const children: SyntaxNode[] = [];
      forEachChild(node, (child) => void children.push(child));
      for (const child of children.reverse()) waiting.push(child);
    }
  }

  /** A variable that gets two values may have either, after a condition or in a loop. */
  #assign(name: string, value: string): void {
    const earlier = this.#variables.get(name) ?? value;
    this.#variables.set(name, earlier === value ? value : COMPUTED);
  }

  #simpleCommand({ name, args, prefix, redirects }: Command): ShellCommand {
    const extras = prefix.flatMap((item) => item.type === "Assignment" ? [item.text] : []);
    const input: string[] = [];
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") input.push(redirect.body.text);
      else if (redirect.type === "HereString") input.push(redirect.target ? this.#value(redirect.target) : "");
      else extras.push(redirect.target?.value ?? "");
    }
    const all = name ? [name, ...args] : [];
    return { words: all.flatMap((word) => word.type === "Word" ? this.#split(word) : word.text), extras, input };
  }

  /** A variable with no quotes around it becomes several words. */
  #split(word: Word): string[] {
    const value = this.#value(word);
    return /^\$\{?\w+\}?$/.test(word.text) ? value.split(/\s+/).filter(Boolean) : [value];
  }

  #value({ parts, value }: Word): string {
    return parts ? parts.map((part) => this.#partValue(part)).join("") : value;
  }

  #partValue(part: WordPart): string {
    if ("value" in part) return part.value;
    if (part.type === "DoubleQuoted") return part.parts.map((inner) => this.#partValue(inner)).join("");
    if (part.type === "BraceExpansion") return part.text;
    const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? "";
    return this.#variables.get(name) ?? COMPUTED;
  }

  #add(command: ShellCommand, depth: number): void {
    this.commands.push(depth > MAX_DEPTH ? UNKNOWN_COMMAND : command);
    if (depth > MAX_DEPTH) return;
    const started = startedWords(command.words);
    if (started.length > 0) this.#add({ ...command, words: started }, depth + 1);
    for (const script of startedScripts(command)) this.read(script, depth + 1);
  }
}

/** The command that this one starts, or nothing. */
export function startedWords([first, ...args]: readonly string[]): string[] {
  const program = programName(first);
  if (program === "command" && /^-[vV]$/.test(args[0] ?? "")) return [];
  if (program === "python") return args.includes("-m") ? args.slice(args.indexOf("-m") + 1) : [];
  if (program === "find") {
    const start = args.findIndex((word) => /^-(exec|ok)(dir)?$/.test(word));
    return start < 0 ? [] : args.slice(start + 1);
  }
  if (STARTERS.has(program)) return afterOptions(args, program);
  const [action, ...rest] = afterOptions(args, program);
  const isRunner = action === "run" ? PROJECT_RUNNERS.has(program) : action === "exec" || action === "dlx";
  return isRunner ? afterOptions(rest, program) : [];
}

/** Also passes over variables, and a time such as `timeout`'s. */
function afterOptions(args: readonly string[], program: string): string[] {
  const isValue = (index: number): boolean => OPTIONS_WITH_VALUE.get(program)?.has(args[index - 1] ?? "") ?? false;
  const start = args.findIndex((word, index) => !/^(-|\w+=|[\d.]+[smhd]?$)/.test(word) && !isValue(index));
  return start < 0 ? [] : args.slice(start);
}

/** The texts that this command gives a shell to run. */
function startedScripts({ words: [first, ...args], input }: ShellCommand): readonly string[] {
  const program = programName(first);
  if (program === "eval") return [args.join(" ")];
  if (program === "trap") return args.slice(0, 1);
  if (!isShell(program)) return [];
  const flag = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  if (flag >= 0) return args.slice(flag + 1).filter((word) => !word.startsWith("-")).slice(0, 1);
  const hasFile = afterOptions(args, program).length > 0 && !args.includes("-s");
  const asksAboutItself = args.some((word) => word === "--version" || word === "--help");
  if (hasFile || asksAboutItself) return [];
  // With no input of its own, it runs what a pipe or a file gives it.
  return input.length > 0 ? input : [COMPUTED];
}
