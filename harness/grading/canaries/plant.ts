/** A canary is a test that must fail. It is added to the end of a test file, in the copy that is graded. */
import { Buffer } from "node:buffer";
import { hash } from "../../math/hash.ts";
import { fileOf, type Files, filesOf, textOf } from "../../sandbox/files.ts";
import { isRegular } from "../../sandbox/links.ts";
import type { CommandCheck } from "../../task/schema.ts";
import { go } from "./go.ts";
import { javascript, nodeSettings } from "./javascript.ts";
import type { Language, TestFile } from "./language.ts";
import { python } from "./python.ts";

const LANGUAGES = [python, javascript, go];
export const REPORT_FOLDER = "/report";

/** One run of a test command. */
export interface TestCommand {
  readonly script: string;
  readonly files: Files;
  /** These go into the report's folder. */
  readonly helpers?: Files;
}

export interface Canary {
  /** The same in every run. */
  readonly id: string;
  /** New in each run, and part of its tests' names. */
  readonly name: string;
  readonly scope: Language["scope"];
}

export interface Planted extends TestCommand {
  readonly canaries: readonly Canary[];
}

interface Options {
  readonly check: CommandCheck;
  /** Whether the task has this file. One that the agent made is not its test. */
  isOwn(path: string): boolean;
  /** Leaves nothing but the canary in each test file. */
  readonly alone?: boolean;
}

export function plantCanaries(files: Files, { check, isOwn, alone }: Options): Planted {
  const prefix = `c${crypto.randomUUID().slice(-12)}`;
  const planted = new Map(files);
  const canaries = new Map<string, Canary>();
  const named = LANGUAGES.filter(({ command }) => command.test(check.command));
  for (const language of named.length > 0 ? named : LANGUAGES) {
    const { scope, extension } = language;
    const candidates: TestFile[] = [...files]
      .filter(([path, file]) => extension.test(path) && isOwn(path) && isRegular(file))
      .filter(([path]) => !/(^|\/)(node_modules|site-packages)\//.test(path))
      .map(([path, file]) => ({ path, text: textOf(file) }));
    for (const file of language.choose(candidates, check.tests)) {
      // A mined task's command copies hidden/ over the visible tests.
      const id = scope === "run" ? "run" : hash(file.path.replace(/^hidden\//, "")).slice(0, 8);
      const name = prefix + id;
      const { bytes, executable } = files.get(file.path)!;
      const start = alone ? Buffer.from(language.emptyFile(file)) : bytes;
      planted.set(file.path, { bytes: Buffer.concat([start, Buffer.from(language.canary(name, file))]), executable });
      canaries.set(id, { id, name, scope });
    }
  }
  const command = { script: check.command, files: planted };
  const usesNode = [...canaries.values()].some(({ scope }) => scope === javascript.scope);
  return { ...usesNode ? withNodeSettings(command, prefix) : command, canaries: [...canaries.values()] };
}

function withNodeSettings({ script, files }: TestCommand, prefix: string): TestCommand {
  const { files: helpers, exported, adapt } = nodeSettings(prefix, REPORT_FOLDER);
  const adapted = new Map(files);
  for (const [path, file] of files) {
    if (!/(^|\/)package\.json$/.test(path) || !isRegular(file)) continue;
    const text = textOf(file);
    if (adapt(text) !== text) adapted.set(path, fileOf(adapt(text)));
  }
  return { script: exported + adapt(script), files: adapted, helpers: filesOf(helpers) };
}
