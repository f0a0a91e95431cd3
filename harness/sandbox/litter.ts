import type { Files } from "./files.ts";

/** What file managers, editors and Python put into a folder that the user only looked at or ran. */
const LITTER =
  /(?:^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]+|\.[^/]+\.sw[po])$|(?:^|\/)(__pycache__|\.pytest_cache)\//i;

export type KeepsLitter = (litter: { path: string; name: string }) => boolean;

/** `files` without those, so that they change neither a hash nor what a model sees. */
export function withoutLitter(files: Files, keeps?: KeepsLitter): Files {
  return new Map([...files].filter(([path]) => {
    const [, file, folder] = LITTER.exec(path) ?? [];
    const name = file ?? folder;
    return !name || keeps?.({ path, name });
  }));
}
