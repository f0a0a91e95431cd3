/** What `init` writes and says when its tasks are ready. */
import { THIN_TAG } from "../authoring/repo/build.ts";
import type { Collection } from "../authoring/repo/collection.ts";
import { UsageError } from "../input/errors.ts";
import { jsonSchemaText } from "../input/json_schema.ts";
import { type Files, filesOf, isFree, writeFiles } from "../sandbox/files.ts";
import { shellWord } from "../sandbox/shell.ts";
import { taskSchema } from "../task/schema.ts";
import { show } from "./output.ts";
import { COMMAND } from "./scope.ts";

export function requireFree(folder: string): void {
  if (!isFree(folder)) throw new UsageError(`${folder} already exists and is not an empty folder. Name another`);
}

/** For editors, beside task.yaml. */
export function schemaFile(): Files {
  return filesOf({ "task.schema.json": jsonSchemaText(taskSchema, "harnesslab task") });
}

export function writeTask(folder: string, { files, notes }: { files: Files; notes: readonly string[] }): void {
  writeFiles(folder, new Map([...files, ...schemaFile()]));
  const blocks = [{ text: `Wrote a task to ${folder}.` }, { items: [...notes, ...nextSteps(folder)] }];
  show({ json: false, data: null, blocks });
}

/** Throws if there is no task. `unit` is what was tried, such as "commit". */
export function showCollection(
  { folder, tasks, tries }: Collection,
  { wanted, unit }: { wanted: number; unit: string },
): void {
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const tried = count(tries.filter(({ key }) => !key.startsWith("chain ")).length, unit);
  const reasons = new Map<string, number>();
  for (const { reason } of tries) {
    const kind = reason?.replace(/[:.]( .*|$)/, "");
    if (kind) reasons.set(kind, (reasons.get(kind) ?? 0) + 1);
  }
  const passedOver = [...reasons].sort((a, b) => b[1] - a[1]).map(([kind, times]) => `${times} passed over: ${kind}.`);
  if (tasks.length === 0) throw new UsageError([`Made no task from ${tried}.`, ...passedOver].join("\n"));

  const thin = tasks.filter(({ thin }) => thin).map(({ task }) => task);
  const thinNote = `${count(thin.length, "task")} with a thin prompt, tagged ${THIN_TAG}. ` +
    `Add to the prompt in task.yaml, or leave out with: --skip ${thin.join(",")}`;
  const shortfall = tasks.length < wanted && Number.isFinite(wanted) ? " There are no more to try." : "";
  show({
    json: false,
    data: null,
    blocks: [
      { text: `${folder} has ${count(tasks.length, "audited task")}, from ${tried}.${shortfall}` },
      { items: [...passedOver, ...thin.length > 0 ? [thinNote] : [], ...nextSteps(folder).slice(1)] },
    ],
  });
}

function nextSteps(folder: string): string[] {
  const tasks = `--tasks ${shellWord(folder)}`;
  return [`Audit it: ${COMMAND} verify ${tasks}`, `Run it: ${COMMAND} experiment ${tasks}`];
}
