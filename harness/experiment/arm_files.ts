/** An arm's `workspace_files`: starting files that it has in place of the task's. */
import { resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../input/errors.ts";
import { decodeText, readUserFile } from "../input/files.ts";
import { byName, mapping, text } from "../input/schema.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { fileOf, type Files, overlay, sameBytes, statOf } from "../sandbox/files.ts";
import { holdsSecret } from "../sandbox/secret_files.ts";
import { insidePath } from "../sandbox/workspace.ts";
import { AGENT_FILES } from "../task/instruction_files.ts";

/** Each file's text by its path, or `null` for one that is removed. A plan holds the texts, so it needs no file later. */
export type ArmFiles = Readonly<Record<string, string | null>>;

const MAX_BYTES = 1024 * 1024;

const source = z.union([z.null(), text, mapping({ text: z.string() })]);

export const armFilesSchema = byName(text, source).superRefine((files, context) => {
  for (const path of Object.keys(files).filter((path) => !isFilePath(path))) {
    context.addIssue({ code: "custom", path: [path], message: "must be a file in the workspace, such as AGENTS.md" });
  }
}).describe(
  "Starting files by their path: a file of yours, { text: … }, or null to remove it. Secret files are refused.",
);

type Sources = z.output<typeof armFilesSchema>;

interface ArmWithSources {
  readonly name: string;
  readonly workspace_files?: Sources | undefined;
}

function isFilePath(path: string): boolean {
  try {
    return insidePath(path) !== "" && !/[\\/]$/.test(path);
  } catch {
    return false;
  }
}

/** `config` with the text of each file that its arms name. Their paths start at `folder`. */
export function withArmFilesRead<Config extends { arms?: ArmWithSources[] | undefined }>(
  config: Config,
  folder: string,
): Config {
  const read = (arm: ArmWithSources): ArmWithSources => {
    const texts = armFilesOf(arm, folder);
    if (!texts) return arm;
    const sources = Object.entries(texts).map(([path, text]) => [path, text === null ? null : { text }]);
    return { ...arm, workspace_files: Object.fromEntries(sources) };
  };
  return config.arms ? { ...config, arms: config.arms.map(read) } : config;
}

export function armFilesOf({ name, workspace_files: sources }: ArmWithSources, folder = "."): ArmFiles | undefined {
  if (!sources) return undefined;
  const textFrom = (source: Sources[string]): string | null =>
    typeof source === "string" ? readSource(source, { arm: name, folder }) : source && source.text;
  return Object.fromEntries(Object.entries(sources).map(([path, source]) => [insidePath(path), textFrom(source)]));
}

function readSource(source: string, { arm, folder }: { arm: string; folder: string }): string {
  const refusal = (why: string): UsageError => new UsageError(`The arm "${arm}" has the file ${source}, which ${why}`);
  const path = resolve(folder, source);
  const info = statOf(path);
  if (!info) throw refusal("does not exist. Paths start at the config");
  if (!info.isFile) throw refusal("is not a plain file. Name each file by itself");
  if (info.size > MAX_BYTES) throw refusal("is over 1 MiB. Put it in the tasks instead");
  const realPath = Deno.realPathSync(path);
  const bytes = readUserFile(realPath);
  if ([path, realPath].some((name) => holdsSecret(name, { bytes, executable: false }))) {
    throw refusal("is a secret file. The model would see it, and the results would hold it");
  }
  return decodeText(bytes, source);
}

/** `files` as an arm starts with them. A file keeps its mode. */
export function withArmFiles(files: Files, own: ArmFiles | undefined): Files {
  if (!own) return files;
  const kept = new Map(files);
  const written = new Map<string, FileData>();
  for (const [path, text] of Object.entries({ ...copiesOf(own, files), ...own })) {
    if (text === null) kept.delete(path);
    else written.set(path, { ...fileOf(text), executable: files.get(path)?.executable ?? false });
  }
  return overlay(kept, written);
}

/** A CLAUDE.md is often a link to AGENTS.md, and so a copy of it in a task. Left alone, it would give the old text. */
function copiesOf(own: ArmFiles, files: Files): ArmFiles {
  const replaced = AGENT_FILES.filter((path) => Object.hasOwn(own, path) && files.has(path));
  return Object.fromEntries(
    replaced.flatMap((path) =>
      AGENT_FILES.filter((other) => sameBytes(files.get(other), files.get(path))).map((copy) => [copy, own[path]!])
    ),
  );
}
