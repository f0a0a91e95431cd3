/** The suites under tasks/: on disk in a checkout, and packed into a module in the binary. */
import { fileURLToPath } from "node:url";
import { entriesOf, type Files, filesOf, readFolder } from "../sandbox/files.ts";
import { withoutLitter } from "../sandbox/litter.ts";
import { packed } from "./pack.ts";

function pathOf(id: string): string {
  return fileURLToPath(new URL(`../../tasks/${id}`, import.meta.url));
}

/** Each built-in task, as "suite/name". */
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
