/**
 * Reads many logs on two threads. A call counts in the first file that has it, so results are taken in order. Each group of
 * files is read as if those that are still being read had none of its calls, and read again in the rare case that one has.
 */
import type { LogFile } from "../trajectory/sources/find.ts";
import { otherLogs } from "../trajectory/sources/read.ts";
import { type FileFindings, type FindingOptions, findingsInGroup } from "./log_findings.ts";
import type { WorkerSetup } from "./log_worker.ts";

const WORKER = new URL(import.meta.url.endsWith(".ts") ? "./log_worker.ts" : "./log_worker.js", import.meta.url);

const MAX_GROUP_FILES = 100;

/** One for each of `files`, in their order. */
export async function* findingsInAll(
  files: readonly LogFile[],
  { hasWorker, ...options }: FindingOptions & { hasWorker: boolean },
): AsyncGenerator<FileFindings> {
  const groups = likelyCopies(files);
  const seen = new Set<string>();
  const others = otherLogs(files);
  const readHere = (index: number): Promise<FileFindings[]> =>
    findingsInGroup(groups[index]!, { ...options, seen, others });
  const ready = new Map<number, FileFindings[]>();
  const taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = hasWorker ? new Worker(WORKER, { type: "module" }) : undefined;
  let onResult = (): void => {};
  worker?.addEventListener("message", ({ data: [index, findings] }) => {
    ready.set(index, findings);
    onResult();
  });
  worker?.postMessage({ ...options, groups, taken } satisfies WorkerSetup);
  try {
    for (const index of groups.keys()) {
      while (!ready.has(index)) {
        const own = Atomics.add(taken, 0, 1);
        if (own < groups.length) ready.set(own, await readHere(own));
        else await new Promise<void>((resolve) => onResult = resolve);
      }
      let findings = ready.get(index)!;
      ready.delete(index);
      if (findings.some(({ counted }) => counted.some((key) => seen.has(key)))) findings = await readHere(index);
      for (const key of findings.flatMap(({ counted }) => counted)) seen.add(key);
      yield* findings;
    }
  } finally {
    worker?.terminate();
  }
}

/** Copies of a conversation start at the same time. One thread reads them all, so that it analyses only the first. */
function likelyCopies(files: readonly LogFile[]): LogFile[][] {
  const groups: LogFile[][] = [];
  for (const file of files) {
    const last = groups.at(-1) ?? [];
    if (file.started && last[0]?.started === file.started && last.length < MAX_GROUP_FILES) last.push(file);
    else groups.push([file]);
  }
  return groups;
}
