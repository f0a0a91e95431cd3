import { parseArgs } from "node:util";
import { isSetting } from "../experiment/settings.ts";
import { nearest, UsageError } from "../input/errors.ts";
import type { Flag } from "../input/settings_table.ts";
import type { CommandSpec } from "./flags.ts";

export interface Invocation {
  /** By the flag's name with `_` for `-`, as in a config file. `--no-x` gives `x: false`. */
  readonly values: Readonly<Record<string, string | number | number[] | boolean>>;
  readonly operands: readonly string[];
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal;
  /** Makes Ctrl-C call `handler` instead. */
  onInterrupt(handler: () => void): void;
}

export function parseArguments(args: readonly string[], spec: CommandSpec): Pick<Invocation, "values" | "operands"> {
  const names = Object.keys(spec.flags);
  const options = Object.fromEntries(
    names.map((name) => [name, { type: spec.flags[name]!.value ? "string" : "boolean", multiple: true } as const]),
  );
  // `npm run` needs a "--" before flags, and people bring the habit along.
  const own = args[0] === "--" && args[1]?.startsWith("--") ? args.slice(1) : [...args];
  const { values: given, positionals: operands } = parseArgs({ args: own, options, strict: false });
  const values: Record<string, Invocation["values"][string]> = {};
  for (const [name, texts] of Object.entries(given)) {
    if (!names.includes(name)) {
      if (isSetting(name.replaceAll("-", "_"))) {
        const hint = /^(variants|protocol)$/.test(name)
          ? ". To compare one, name it as an arm: --strategies full,NAME"
          : "";
        if (!names.includes("config")) {
          throw new UsageError(`This command takes no --${name}. See --help for its flags`);
        }
        throw new UsageError(`Unknown flag --${name}. Set it in a --config file${hint}`);
      }
      const typed = name.length > 1 ? `--${name}` : own.find((arg) => arg.startsWith(`-${name}`)) ?? `-${name}`;
      throw new UsageError(
        `Unknown flag ${typed}. Did you mean --${nearest(typed.slice(1), names)}? See --help for all of them`,
      );
    }
    const all = [texts].flat();
    const [text, second] = spec.flags[name]!.repeats
      ? [all.filter((text) => typeof text === "string").join("\0")]
      : all;
    if (second !== undefined) throw new UsageError(`--${name} is given twice. Give it once; a list takes commas`);
    const value = valueOf({ name, ...spec.flags[name]! }, typeof text === "string" ? text : undefined);
    values[name.replace(/^no-/, "").replaceAll("-", "_")] = value;
  }
  if (!spec.operands && operands.length > 0) {
    throw new UsageError(`Unexpected "${operands[0]}". A list takes commas and no spaces. See --help for the flags`);
  }
  return { values, operands };
}

function valueOf(flag: Flag & { name: string }, text: string | undefined): Invocation["values"][string] {
  if (!flag.value) {
    if (text !== undefined) throw new UsageError(`--${flag.name} takes no value. Give it alone`);
    return !flag.name.startsWith("no-");
  }
  if (!text?.trim() || text.startsWith("--")) {
    throw new UsageError(`--${flag.name} needs a value: --${flag.name} ${flag.value}`);
  }
  if (!flag.type) return text;
  const numbers = text.split(",").map((part) =>
    /^\s*-?(0|[1-9]\d*|\d*\.\d+)(e\d+)?\s*$/i.test(part) ? Number(part) : NaN
  );
  if (numbers.some(Number.isNaN) || (flag.type === "number" && numbers.length > 1)) {
    throw new UsageError(`--${flag.name} takes a plain number, with no unit or separator, and got "${text}"`);
  }
  return flag.type === "number" ? numbers[0]! : numbers;
}
