/** What `init` writes and says when its tasks are ready. */
import { THIN_TAG } from "../authoring/repo/build.ts";
import type { Collection } from "../authoring/repo/collection.ts";
import { UsageError } from "../input/errors.ts";
import { jsonSchemaText } from "../input/json_schema.ts";
import { groupBy } from "../math/totals.ts";
import { type Files, filesOf, writeFiles } from "../sandbox/files.ts";
import { shellWord } from "../sandbox/shell.ts";
import { taskSchema } from "../task/schema.ts";
import { plural } from "../text/format.ts";
import { show } from "./output.ts";
import { COMMAND } from "./scope.ts";

/** For editors, beside task.yaml. */
export function schemaFile(): Files {
  return filesOf({ "task.schema.json": jsonSchemaText(taskSchema, "harnesslab task") });
}

/** The default budget suits the built-in tasks. A real AGENTS.md can fill it alone. */
export const REAL_BUDGET = "--context-budget 100000";

export function writeTask(
  folder: string,
  { files, notes, runFlags = [] }: { files: Files; notes: readonly string[]; runFlags?: readonly string[] },
): void {
  writeFiles(folder, new Map([...files, ...schemaFile()]));
  const next = [`Audit it: ${commandFor("verify", folder)}`, `Run it: ${commandFor("experiment", folder, runFlags)}`];
  const blocks = [{ text: `Wrote a task to ${folder}.` }, { items: [...notes, ...next] }];
  show({ json: false, data: null, blocks });
}

/** Throws if there is no task. `unit` is what was tried, such as "commit". */
export function showCollection(
  { folder, tasks, tries }: Collection,
  { wanted, unit }: { wanted: number; unit: string },
): void {
  const tried = plural(tries.filter(({ key }) => !key.startsWith("chain ")).length, unit);
  const kinds = tries.flatMap(({ reason }) => reason?.replace(/[:.]( .*|$)/, "") || []);
  const passedOver = [...groupBy(kinds, (kind) => kind).values()]
    .sort((a, b) => b.length - a.length)
    .map((same) => `${same.length} passed over: ${same[0]}.`);
  if (tasks.length === 0) throw new UsageError([`Made no task from ${tried}.`, ...passedOver].join("\n"));

  const thin = tasks.filter(({ thin }) => thin).map(({ task }) => task);
  const thinNote = `${plural(thin.length, "task")} with a thin prompt, tagged ${THIN_TAG}. ` +
    `Add to the prompt in task.yaml, or leave out with: --skip ${thin.join(",")}`;
  const shortfall = tasks.length < wanted && Number.isFinite(wanted) ? " There are no more to try." : "";
  const run = commandFor("experiment", folder, [REAL_BUDGET]);
  show({
    json: false,
    data: null,
    blocks: [
      { text: `${folder} has ${plural(tasks.length, "audited task")}, from ${tried}.${shortfall}` },
      { items: [...passedOver, ...thin.length > 0 ? [thinNote] : [], `Run it: ${run}`] },
    ],
  });
}

function commandFor(name: string, folder: string, flags: readonly string[] = []): string {
  return [COMMAND, name, "--tasks", shellWord(folder), ...flags].join(" ");
}
