/**
 * Reads many logs on two threads. A call counts in the first file that has it, so results are taken in order. Each file is
 * read as if those that are still being read had none of its calls, and read again in the rare case that one has.
 */
import { setImmediate } from "node:timers/promises";
import type { LogFile } from "../trajectory/sources/find.ts";
import { otherLogs } from "../trajectory/sources/read.ts";
import { type FileFindings, type FindingOptions, findingsIn } from "./log_findings.ts";
import type { WorkerSetup } from "./log_worker.ts";

const WORKER = new URL(import.meta.url.endsWith(".ts") ? "./log_worker.ts" : "./log_worker.js", import.meta.url);

/** One for each of `files`, in their order. */
export async function* findingsInAll(
  files: readonly LogFile[],
  { hasWorker, ...options }: FindingOptions & { hasWorker: boolean },
): AsyncGenerator<FileFindings> {
  const seen = new Set<string>();
  const others = otherLogs(files);
  const readHere = (index: number): Promise<FileFindings> => findingsIn(files[index]!, { ...options, seen, others });
  const ready = new Map<number, FileFindings>();
  const taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = hasWorker ? new Worker(WORKER, { type: "module" }) : undefined;
  let onResult = (): void => {};
  worker?.addEventListener("message", ({ data: [index, findings] }) => {
    ready.set(index, findings);
    onResult();
  });
  worker?.postMessage({ ...options, files, taken } satisfies WorkerSetup);
  try {
    for (let index = 0; index < files.length; index++) {
      while (!ready.has(index)) {
        const own = Atomics.add(taken, 0, 1);
        if (own < files.length) ready.set(own, await readHere(own));
        else await new Promise<void>((resolve) => onResult = resolve);
        // Lets Ctrl-C and the worker's results in.
        await setImmediate();
      }
      let findings = ready.get(index)!;
      ready.delete(index);
      const copies = findings.counted.filter((keys) => keys.some((key) => seen.has(key))).length;
      if (copies > 0) findings = isWholeCopy(findings, copies) ? asCopy(findings) : await readHere(index);
      for (const keys of findings.counted) keys.forEach((key) => seen.add(key));
      yield findings;
    }
  } finally {
    worker?.terminate();
  }
}

function isWholeCopy({ counted, sessions, hasUnkeyedCalls }: FileFindings, copies: number): boolean {
  return copies === counted.length && sessions.length === 1 && !hasUnkeyedCalls;
}

function asCopy({ skipped, damage }: FileFindings): FileFindings {
  const own = { copied_files: skipped.copied_files + 1, replies_without_counts: 0, measuring_calls: 0 };
  return { sessions: [], skipped: { ...skipped, ...own }, damage, counted: [], hasUnkeyedCalls: false };
}
