/** How `import` works inside the embedded sandbox: it reaches the job's files and a few built-ins, nothing else. */
import { posix } from "node:path";
import { transform } from "sucrase";
import type { FileData } from "../file_data.ts";
import { textOf } from "../files.ts";
import { BUILT_IN_EXPORTS } from "./guest.ts";

type Lookup = (path: string) => FileData | undefined;

/** The file or built-in that `specifier` names, from the module `base`. What names neither is left to `sourceOf`. */
export function resolveModule(lookUp: Lookup, base: string, specifier: string): string {
  const builtIn = specifier.replace(/^node:/, "");
  if (BUILT_IN_EXPORTS.has(builtIn)) return `node:${builtIn}`;
  const path = /^\.\.?\//.test(specifier) ? posix.join(posix.dirname(base), specifier) : specifier.replace(/^\//, "");
  const guesses = [
    path,
    `${path}.ts`,
    `${path}.js`,
    path.replace(/\.js$/, ".ts"),
    `${path}/index.ts`,
    `${path}/index.js`,
  ];
  return guesses.find(lookUp) ?? path;
}

/** Stripped modules by their source. The cases of a check load the same ones again and again. */
const stripped = new Map<string, string>();

export function sourceOf(lookUp: Lookup, name: string): string {
  const exported = BUILT_IN_EXPORTS.get(name.replace(/^node:/, ""));
  if (exported) return `const all = require("${name}"); export default all; export const { ${exported} } = all;`;
  const file = lookUp(name);
  if (!file) {
    throw new Error(`Cannot import ${name}: no such file in the workspace, and there are no packages`);
  }
  const source = textOf(file);
  if (name.endsWith(".json")) return `export default JSON.parse(${JSON.stringify(source)});`;
  if (!/\.m?ts$/.test(name)) return source;
  if (!stripped.has(source)) {
    if (stripped.size > 200) stripped.clear();
    stripped.set(
      source,
      transform(source, { transforms: ["typescript"], disableESTransforms: true, filePath: name }).code,
    );
  }
  return stripped.get(source)!;
}
