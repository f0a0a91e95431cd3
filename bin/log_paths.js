/** Lets a launcher give `analyze` read access to just the paths that the user typed. */
import { resolve } from "node:path";
import { parseArgs } from "node:util";

/** The flags of `analyze` that take a value. */
const VALUE_FLAGS = ["rule", "rules", "context-budget", "prices", "backend", "model", "base-url", "max-cost", "out"];

/**
 * Deno's flags cannot name a path with a comma, so the command itself explains that case.
 * @param {string[]} args The command's name, and then its arguments.
 * @returns {string[]}
 */
export function readFlagsFor([command = "", ...args]) {
  if (!/^analy[sz]e$/i.test(command)) return [];
  const options = Object.fromEntries(VALUE_FLAGS.map((name) => [name, { type: /** @type {const} */ ("string") }]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const paths = [...positionals, values.rules].filter((path) => typeof path === "string").map((path) => resolve(path));
  return paths.filter((path) => !path.includes(",")).map((path) => `--allow-read=${path}`);
}
