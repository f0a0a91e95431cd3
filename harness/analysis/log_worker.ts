/** The second thread of `analyze`. It takes the next group of files that no thread has taken, until there is none. */
import type { LogFile } from "../trajectory/sources/find.ts";
import { otherLogs } from "../trajectory/sources/read.ts";
import { type FindingOptions, findingsInGroup } from "./log_findings.ts";

export interface WorkerSetup extends FindingOptions {
  readonly groups: readonly (readonly LogFile[])[];
  /** The number of groups that have been taken, in shared memory. */
  readonly taken: Int32Array;
}

const scope = self as unknown as { onmessage(event: MessageEvent): void; postMessage(message: unknown): void };

scope.onmessage = async ({ data: { groups, taken, ...given } }: MessageEvent<WorkerSetup>): Promise<void> => {
  const options = { ...given, others: otherLogs(groups.flat()), seen: new Set<string>() };
  for (let index; (index = Atomics.add(taken, 0, 1)) < groups.length;) {
    scope.postMessage([index, await findingsInGroup(groups[index]!, options)]);
  }
};
