/** The suites under tasks/, on disk in a checkout and packed into a module in the binary, and the tasks composed from them. */
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { entriesOf, type Files, filesOf, readFolder } from "../sandbox/files.ts";
import { withoutLitter } from "../sandbox/litter.ts";
import { composedName } from "./composed/names.ts";
import { nativeTask } from "./native.ts";
import { packed } from "./pack.ts";
import type { Task } from "./task.ts";

function pathOf(id: string): string {
  return fileURLToPath(new URL(`../../tasks/${id}`, import.meta.url));
}

/** Each built-in task that has files, as "suite/name". */
export function builtInIds(): string[] {
  const pack = packed();
  if (pack) return Object.keys(pack);
  const folders = (id: string): string[] => entriesOf(pathOf(id)).filter((e) => e.isDirectory).map((e) => e.name);
  return folders("").flatMap((suite) => folders(suite).map((name) => `${suite}/${name}`));
}

export function builtInFiles(id: string): Files {
  const pack = packed();
  return pack ? filesOf(pack[id]!) : withoutLitter(readFolder(pathOf(id)));
}

/** Those of `builtInIds`, and the composed tasks. */
export function allBuiltInIds(): string[] {
  const ids = builtInIds();
  return [...ids, ...baseIdsByComposedId(ids).keys()];
}

export async function builtInTasks(ids: readonly string[]): Promise<Task[]> {
  const baseIds = baseIdsByComposedId(builtInIds());
  const read = (id: string): Task => nativeTask({ name: basename(id), folder: `tasks/${id}`, files: builtInFiles(id) });
  if (!ids.some((id) => baseIds.has(id))) return ids.map(read);
  const { composedTask } = await import("./composed/compose.ts");
  return ids.map((id) => baseIds.has(id) ? composedTask(read(baseIds.get(id)!)) : read(id));
}

/** Each task of `coding` is the base of one in `long`. */
function baseIdsByComposedId(ids: readonly string[]): Map<string, string> {
  const bases = ids.filter((id) => id.startsWith("coding/"));
  return new Map(bases.map((id) => [`long/${composedName(basename(id))}`, id]));
}
