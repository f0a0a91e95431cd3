/** Finds the secret files among a repository's objects. */
import { contentTestFor } from "../sandbox/secret_files.ts";
import { readBlobs } from "../task/git.ts";
import { gitOutput } from "./git.ts";
import type { Visibility } from "./visibility.ts";

interface GitObject {
  readonly id: string;
  readonly path: string;
}

/** So that a long history is never in memory whole. */
const BLOBS_AT_ONCE = 2000;

/** Their ids. Content that also has an ordinary path, as when .env is a copy of .env.example, is not among them. */
export async function secretBlobs(objects: readonly GitObject[], visibility: Visibility): Promise<string[]> {
  const mayBeSecret = ({ id, path }: GitObject): boolean =>
    path !== id && (visibility.isOffLimits(path) || (!visibility.isAllowed(path) && !!contentTestFor(path)));
  const open = new Set(objects.filter((object) => !mayBeSecret(object)).map(({ id }) => id));
  const blobs = await blobsAmong(objects.filter(({ id }) => !open.has(id)), visibility.folder);
  const secrets = blobs.filter(({ path }) => visibility.isOffLimits(path));
  const toRead = blobs.filter(({ path, size }) =>
    !visibility.isOffLimits(path) && size <= contentTestFor(path)!.maxBytes
  );
  for (let start = 0; start < toRead.length; start += BLOBS_AT_ONCE) {
    const batch = toRead.slice(start, start + BLOBS_AT_ONCE);
    const contents = await readBlobs(visibility.folder, batch);
    const decoder = new TextDecoder();
    secrets.push(...batch.filter(({ path }, index) => contentTestFor(path)!.isSecret(decoder.decode(contents[index]))));
  }
  return secrets.map(({ id }) => id);
}

async function blobsAmong(objects: readonly GitObject[], folder: string): Promise<(GitObject & { size: number })[]> {
  const ids = objects.map(({ id }) => `${id}\n`).join("");
  const output = await gitOutput(folder, ["cat-file", "--batch-check=%(objecttype) %(objectsize)"], ids);
  if (output === undefined) throw new Error("git cannot read the objects here. Check: git fsck");
  const lines = output.split("\n");
  return objects.flatMap((object, index) => {
    const [kind, size] = lines[index]!.split(" ");
    return kind === "blob" ? [{ ...object, size: Number(size) }] : [];
  });
}
