import { Refusal } from "../sandbox/workspace.ts";
import { some } from "../text/format.ts";
import type { FileLog } from "./file_log.ts";
import type { Mirror } from "./mirror.ts";

/** Puts back the bytes and modes from before the last turn that changed files. A file that has changed since stays. */
export async function undoLastTurn(
  mirror: Mirror,
  fileLog: FileLog,
): Promise<{ restored: string[]; report: string[] }> {
  const last = fileLog.lastChanges();
  if (!last) return { restored: [], report: ["There is no file change to take back."] };
  const { transactions } = mirror;
  const { changes, kept } = transactions.reverse(last.applied);
  try {
    await transactions.apply(changes, { contentOf: transactions.saved });
  } catch (error) {
    if (error instanceof Refusal) return { restored: [], report: [`Nothing was taken back: ${error.message}.`] };
    throw error;
  }
  fileLog.markUndone(last.turn);
  await mirror.pull();
  const restored = changes.map(({ path }) => path);
  const report = [`Took back turn ${last.turn}: ${some(restored, 20) || "no file needed it"}.`];
  if (kept.length > 0) report.push(`Left as they are, so that a later change is not lost: ${some(kept, 20)}.`);
  return { restored, report };
}
