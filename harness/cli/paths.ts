/** Lists of paths, in which a comma may be a part of a name. */
import { resolve } from "node:path";
import { isMapping } from "../input/mappings.ts";
import { foldKey } from "../input/schema.ts";
import { statOf } from "../sandbox/files.ts";

const PATH_LISTS = ["tasks", "skip", "plugins"];

/** `settings` with `\,` for each comma that is inside a path which exists, seen from one of `folders`. */
export function withPathCommasEscaped(settings: unknown, folders: readonly string[]): unknown {
  if (!isMapping(settings)) return settings;
  const exists = (path: string): boolean => folders.some((folder) => isThere(resolve(folder, path.trim())));
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => {
      const isPathList = PATH_LISTS.includes(foldKey(key)) && typeof value === "string";
      return [key, isPathList ? escaped(value, exists) : value];
    }),
  );
}

/** The longest path wins. */
function escaped(list: string, exists: (path: string) => boolean): string {
  // A shell on Windows completes a folder's name with a backslash, which must not escape the comma after it.
  const parts = list.split(",").map((part) => part.endsWith("\\") && exists(part) ? part.slice(0, -1) : part);
  const items: string[] = [];
  while (parts.length > 0) {
    let count = parts.length;
    while (count > 1 && !exists(parts.slice(0, count).join(","))) count--;
    items.push(parts.splice(0, count).join("\\,"));
  }
  return items.join(",");
}

/** A guess may be too long for a path, or outside the folders that we may read. */
function isThere(path: string): boolean {
  try {
    return statOf(path) !== undefined;
  } catch {
    return false;
  }
}
