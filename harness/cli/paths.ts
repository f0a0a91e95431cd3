/** Lists of paths, in which a comma may be a part of a name. */
import { resolve } from "node:path";
import { isMapping } from "../input/mappings.ts";
import { foldKey } from "../input/schema.ts";
import { exists, withCommasEscaped } from "./grant_paths.ts";

const PATH_LISTS = ["tasks", "skip", "plugins"];

/** `settings` with `\,` for each comma that is inside a path which exists, seen from one of `folders`. */
export function withPathCommasEscaped(settings: unknown, folders: readonly string[]): unknown {
  if (!isMapping(settings)) return settings;
  const isThere = (path: string): boolean => folders.some((folder) => exists(resolve(folder, path.trim())));
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => {
      const isPathList = PATH_LISTS.includes(foldKey(key)) && typeof value === "string";
      return [key, isPathList ? withCommasEscaped(value, isThere) : value];
    }),
  );
}
