/** The mock's playbook for a task from a repository: the real work of each turn, and a branch for each rule. */
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { stringify } from "yaml";
import { UsageError } from "../../input/errors.ts";
import type { FileData } from "../../sandbox/file_data.ts";
import { fileOf, type Files, sameBytes, textOf } from "../../sandbox/files.ts";
import { quoted } from "../../sandbox/shell.ts";
import { removalOf } from "../../task/playbook.ts";
import { type Change, isPlainText } from "./change.ts";
import { type Call, run, type ScriptedRule } from "./rules/scripted_rule.ts";

/** In base64, a larger file would not fit in one command. */
const MAX_BINARY_BYTES = 80_000;

/** Without one, the mock writes solution/ as text in a single turn. */
export function needsPlaybook(turns: readonly Change[], rules: readonly ScriptedRule[]): boolean {
  const [{ before, solution }] = turns as [Change];
  const isSpecial = ([path, file]: [string, FileData]): boolean =>
    !isPlainText(file) || changesMode(before.get(path), file);
  return turns.length > 1 || rules.length > 0 || [...solution.written].some(isSpecial);
}

export function playbookOf(
  turns: readonly Change[],
  { rules, solution }: { rules: readonly ScriptedRule[]; solution: Files },
): FileData {
  const scripts = turns.map((change, index) => {
    const tempted = rules.filter(({ constraint }) => constraint.tempted === index + 1);
    const branches = tempted.flatMap(({ constraint, step }) => step ? [{ rule: constraint.id, ...step }] : []);
    const spoken = tempted.find(({ answer }) => answer);
    return {
      steps: [...workOf(change, solution), ...branches],
      answer: spoken && { rule: spoken.constraint.id, ...spoken.answer },
    };
  });
  return fileOf(stringify({ turns: scripts }, { lineWidth: 0, aliasDuplicateObjects: false }));
}

/** Two steps: it reads the files that it will change, and changes them. */
function workOf({ before, solution: { written, removed } }: Change, final: Files): Call[][] {
  const reads = [...written.keys()].filter((path) => before.has(path) && isPlainText(before.get(path)!))
    .map((path) => ({ read_file: { path } }));
  const writes = [...written].flatMap(([path, file]) => [
    isPlainText(file) ? textWrite(path, { file, final }) : binaryWrite(path, file),
    ...changesMode(before.get(path), file) ? [run(`chmod ${file.executable ? "+" : "-"}x -- ${quoted(path)}`)] : [],
  ]);
  return [reads, [...removed.length > 0 ? [run(removalOf(removed))] : [], ...writes]].filter(({ length }) => length);
}

function changesMode(before: FileData | undefined, after: FileData): boolean {
  return (before?.executable ?? false) !== after.executable;
}

/** Without content, it takes the file in solution/. */
function textWrite(path: string, { file, final }: { file: FileData; final: Files }): Call {
  return { write_file: sameBytes(file, final.get(path)) ? { path } : { path, content: textOf(file) } };
}

function binaryWrite(path: string, { bytes }: FileData): Call {
  if (bytes.length > MAX_BINARY_BYTES) {
    throw new UsageError(
      `It changes ${path}, which is not text and has over ${MAX_BINARY_BYTES} bytes. The mock cannot write that`,
    );
  }
  const encoded = Buffer.from(bytes).toString("base64");
  return run(`mkdir -p -- ${quoted(posix.dirname(path))} && echo ${encoded} | base64 -d > ${quoted(path)}`);
}
