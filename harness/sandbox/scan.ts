/** Reading a folder that sandboxed code has written. Nothing in it is trusted: links, pipes and devices are passed over. */
import { join } from "node:path";
import { entriesOf, type FileData, isExecutable, MAX_BYTES, MAX_DEPTH, MAX_FILES, reclaiming } from "./files.ts";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** What tools leave behind by themselves. It is no change of the agent's, and is never graded. */
const LITTER = new Set([".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"]);

/** A file, and what its metadata was when it was read. */
export interface Scanned extends FileData {
  readonly stamp?: string | undefined;
}

export type Skip = (path: string, isFolder: boolean) => boolean;

/** The regular files under `root`, as far as the limits allow. One whose stamp is as in `known` is not read again. */
export function scanFolder(
  root: string,
  { known, skip }: { known?: ReadonlyMap<string, Scanned>; skip?: Skip | undefined } = {},
): Map<string, Scanned> {
  const files = new Map<string, Scanned>();
  const settled = Date.now() - 2000;
  let [entries, bytes] = [0, 0];
  const walk = (parents: string[]): void => {
    const folder = join(root, ...parents);
    for (const { name } of reclaiming(folder, () => entriesOf(folder))) {
      const path = [...parents, name].join("/");
      if (LITTER.has(name) || path.length > 1000 || ++entries > MAX_FILES) continue;
      const full = join(root, path);
      const info = reclaiming(folder, () => lstatOf(full));
      if (skip?.(path, info?.isDirectory ?? false)) continue;
      if (info?.isDirectory && parents.length < MAX_DEPTH) walk([...parents, name]);
      if (!info?.isFile || info.size > MAX_FILE_BYTES || (bytes += info.size) > MAX_BYTES) continue;
      // Change times are coarse, so a stamp says nothing of a file that has only just changed.
      const changed = info.ctime?.getTime() ?? Infinity;
      const stamp = changed < settled ? `${info.ino} ${info.size} ${changed}` : undefined;
      const old = known?.get(path);
      const read = (): Uint8Array => reclaiming(full, () => Deno.readFileSync(full));
      files.set(path, stamp && old?.stamp === stamp ? old : { bytes: read(), executable: isExecutable(info), stamp });
    }
  };
  walk([]);
  return files;
}

/** What is at `path` itself, or nothing. A name that is not UTF-8 cannot be asked for, and so is nothing too. */
export function lstatOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || (error as { code?: string }).code === "ENOTDIR") return undefined;
    throw error;
  }
}
