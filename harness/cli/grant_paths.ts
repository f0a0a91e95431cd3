/** Looking at paths for a launcher, which runs on Deno or on Node. A path that cannot be looked at counts as missing. */
import { realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** What may be written may also be read. Paths start at the current folder. */
export interface Grants {
  readonly read?: readonly string[];
  readonly write?: readonly string[];
  readonly urls?: readonly string[];
  readonly variables?: readonly string[];
}

const MANIFEST = /^(task\.(ya?ml|toml)|plugin\.ya?ml)$/i;

export function isManifest(name: string): boolean {
  return MANIFEST.test(name);
}

/** A task or a plugin may be named by its manifest. */
export function ownerFolder(path: string): string {
  return isManifest(basename(path)) ? dirname(path) : path;
}

/** A trace's path also names its experiment. */
export function resultFolder(operand: string): string {
  return basename(dirname(operand)) === "traces" ? dirname(dirname(operand)) : operand;
}

/** A conversation in a database is named as PATH#ID. */
export function logFile(name: string): string {
  return exists(name) ? name : name.replace(/#[^#]*$/, "");
}

export function exists(path: string): boolean {
  return statsOf(path) !== undefined;
}

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Where an absolute `path` leads, also if its last parts do not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Whether `path` is `folder` or lies below it, once links are followed. */
export function isWithin(path: string, folder: string): boolean {
  return join(realPath(resolve(path)), sep).startsWith(join(realPath(resolve(folder)), sep));
}

/** The items of a list with commas. The parts of a path that has a comma itself, seen from `folders`, stay together. */
export function pathsInList(list: string, folders: readonly string[]): string[] {
  const isThere = (path: string): boolean => folders.some((folder) => exists(resolve(folder, path.trim())));
  return withCommasEscaped(list, isThere).split(/(?<!\\),/).map((item) => item.trim()).filter(Boolean);
}

/** `list` with `\,` for each comma that is inside a path. The longest path that is there wins. */
export function withCommasEscaped(list: string, isThere: (path: string) => boolean): string {
  // A shell on Windows completes a folder's name with a backslash, which must not escape the comma after it.
  const parts = list.split(",").map((part) => part.endsWith("\\") && isThere(part) ? part.slice(0, -1) : part);
  const items: string[] = [];
  while (parts.length > 0) {
    let count = parts.length;
    while (count > 1 && !isThere(parts.slice(0, count).join(","))) count--;
    items.push(parts.splice(0, count).join("\\,"));
  }
  return items.join(",");
}
