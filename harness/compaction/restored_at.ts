/** The restored text for a logged conversation. */
import { branchAt, endOf, momentAfter } from "../trajectory/branch.ts";
import { isSubagentThread, messagesOf, type Rewrite, type Trajectory } from "../trajectory/trajectory.ts";
import { pastAt } from "./past.ts";
import { restoredText } from "./restored_text.ts";

export function latestCompaction(trajectory: Trajectory): Rewrite | undefined {
  return branchAt(trajectory, endOf(trajectory)).compactions.findLast(({ thread }) => !isSubagentThread(thread));
}

/** For a compaction that is in the log. It leaves out what that kept. */
export function restoredAfter(trajectory: Trajectory, compaction: Rewrite, log: string | undefined): string {
  const past = pastAt(trajectory, momentAfter(trajectory, compaction));
  return restoredText(past, { kept: messagesOf(trajectory, compaction.after), log });
}

/** For a compaction at the end of the log, of which nothing is known. */
export function restoredNow(trajectory: Trajectory, log: string): string {
  return restoredText(pastAt(trajectory), { log });
}
