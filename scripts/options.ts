import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import { messageOf } from "../harness/input/errors.ts";
import { fail } from "./programs.ts";

/** A build script's flags. A mistake in them ends the script. */
export function optionsOf<T extends ParseArgsOptionsConfig>(
  options: T,
): ReturnType<typeof parseArgs<{ options: T }>>["values"] {
  try {
    return parseArgs({ args: Deno.args, options }).values;
  } catch (error) {
    return fail(`${messageOf(error)}\nThe flags are: ${Object.keys(options).map((name) => `--${name}`).join(", ")}`);
  }
}
