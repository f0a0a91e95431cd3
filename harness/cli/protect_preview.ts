/** `protect --preview`: the text that a compaction at the end of a log would restore. */
import { resolve } from "node:path";
import { logsBeside } from "../compaction/hook/logs.ts";
import { restoredNow } from "../compaction/restored_at.ts";
import { UsageError } from "../input/errors.ts";
import { statOf } from "../sandbox/files.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { readLogs } from "../trajectory/sources/read.ts";
import { tell } from "./output.ts";

/** Of a store with many conversations, it takes the one that started last. */
export async function preview(given: string): Promise<string> {
  const path = resolve(given);
  if (statOf(path)?.isDirectory) throw new UsageError(`${given}: is a folder. Name the log of one conversation`);
  const { files: [file], problems } = findLogFiles([given]);
  let read;
  for await (const next of file ? readLogs(file, { load: "totals", others: logsBeside(path) }) : []) read = next;
  if (!read?.format) throw new UsageError(read?.damage[0] ?? problems[0] ?? `${given}: is no agent's log`);
  for (const fault of read.damage.slice(0, 3)) tell(`warning: ${fault}`);
  const text = restoredNow(read.log.trajectory, path);
  if (!text) throw new UsageError(`${given}: has no message that the user typed, so nothing would be restored`);
  return text;
}
