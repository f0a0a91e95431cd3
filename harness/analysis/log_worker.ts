/** The second thread of `analyze`. It takes the next file that no thread has taken, until there is none. */
import type { LogFile } from "../trajectory/sources/find.ts";
import { otherLogs } from "../trajectory/sources/read.ts";
import { type FindingOptions, findingsIn } from "./log_findings.ts";

export interface WorkerSetup extends FindingOptions {
  readonly files: readonly LogFile[];
  /** The number of files that have been taken, in shared memory. */
  readonly taken: Int32Array;
}

const scope = self as unknown as { onmessage(event: MessageEvent): void; postMessage(message: unknown): void };

scope.onmessage = async ({ data: { files, taken, ...given } }: MessageEvent<WorkerSetup>): Promise<void> => {
  const options = { ...given, others: otherLogs(files), seen: new Set<string>() };
  for (let index; (index = Atomics.add(taken, 0, 1)) < files.length;) {
    scope.postMessage([index, await findingsIn(files[index]!, options)]);
  }
};
