/** Which secret files a task's starting files keep. */
import { posix } from "node:path";
import { textsIn } from "../input/mappings.ts";
import { fileOf, type Files } from "../sandbox/files.ts";
import { secretsNote, withoutSecrets } from "../sandbox/secret_files.ts";
import { literalPattern } from "../text/literal_pattern.ts";
import type { TaskFile } from "./schema.ts";
import type { Task } from "./task.ts";

export const ALLOW_IN_TASK = "list it under allow_secrets in task.yaml";

/**
 * The globs of the secret files that stay. A task that names a file of its own, such as a made-up .env, is about that
 * file. A repository's files were not put there for the task, so only `allow_secrets` lets those in.
 */
export function allowedSecrets(spec: TaskFile, { own, base }: { own: Files; base: Files }): string[] {
  const { prompt, turns, system_prompt, checks, constraints, setup } = spec;
  const words = textsIn([prompt, turns, system_prompt, checks, constraints, setup]).join("\n");
  const named = withoutSecrets(own).leftOut.filter((path) => !base.has(path) && namesFile(words, path));
  return [...spec.allow_secrets ?? [], ...named];
}

/** So that the mock writes no new version of a file in `leftOut` into a trace. A playbook may still name the file. */
export function withSecretsEmptied(solution: Files, leftOut: readonly string[]): Files {
  const { files } = withoutSecrets(new Map([...solution].filter(([path]) => leftOut.includes(path))));
  return new Map(
    [...solution].map(([path, file]) => [path, leftOut.includes(path) ? files.get(path) ?? fileOf("") : file]),
  );
}

/** One note for all tasks, since those from one repository leave out the same files. */
export function leftOutNote(tasks: readonly Task[]): string | undefined {
  const affected = tasks.filter(({ secretsLeftOut }) => secretsLeftOut);
  if (affected.length === 0) return undefined;
  const paths = new Set(affected.flatMap(({ secretsLeftOut }) => secretsLeftOut!));
  const others = affected.length > 1 ? ` and ${affected.length - 1} more` : "";
  return `The task "${affected[0]!.name}"${others}: ${secretsNote([...paths], ALLOW_IN_TASK)}`;
}

/** Neither "process.env" nor ".env.example" names .env. */
function namesFile(words: string, path: string): boolean {
  return new RegExp(`(?<![\\w.)\\]-])${literalPattern(posix.basename(path))}(?![.-]?\\w)`).test(words);
}
