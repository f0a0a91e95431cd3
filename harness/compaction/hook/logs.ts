/** Reading one agent's log inside that agent. It may run on Node, Bun or Deno, so it uses only Node's modules. */
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileUse } from "../../agent/known_tools.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { DamagedRecord } from "../../trajectory/sources/fields.ts";
import type { LogFormat, OtherLogs } from "../../trajectory/sources/format.ts";
import { linesIn, recordsIn } from "../../trajectory/sources/lines.ts";
import { LogBuilder } from "../../trajectory/sources/log_builder.ts";
import type { Trajectory } from "../../trajectory/trajectory.ts";

const PIECE_BYTES = 256 * 1024;
/** Some file systems round the time of a file. */
const CLOCK_ERROR_MS = 2000;
const NO_OTHERS: OtherLogs = { has: () => false, ancestorOf: (id) => id, recordsOf: () => [] };

/** Leaves out what the restored text never needs, so that a very long log takes little time and memory. */
class WordsBuilder extends LogBuilder {
  override setUsage(): void {}

  override addText(): void {}

  override note(): void {}

  override result(result: Parameters<LogBuilder["result"]>[0]): void {
    if (result.ok === false) super.result(result);
  }

  override addToolCall(...[open, call]: Parameters<LogBuilder["addToolCall"]>): void {
    super.addToolCall(open, call);
    const { read, changed } = fileUse(open.message.calls.at(-1)!);
    if (read.length + changed.length === 0) open.message.calls.pop();
  }
}

/** A damaged record costs only itself. */
export function trajectoryFrom(
  records: Iterable<Fields>,
  { format, others = NO_OTHERS }: { format: LogFormat; others?: OtherLogs },
): Trajectory {
  const log = new WordsBuilder("totals");
  const reader = format.reader(log, others);
  for (const record of records) {
    try {
      reader.read(record);
    } catch (error) {
      if (!(error instanceof DamagedRecord)) throw error;
    }
  }
  return log.trajectory;
}

/**
 * The conversations that the one at `path` may have been forked from. A log's name ends with its id.
 * One that Codex has compressed is not found.
 */
export function logsBeside(path: string): OtherLogs {
  // Codex has a folder for each day.
  const root = /^(.*[/\\]sessions)([/\\]\d+){3}$/.exec(dirname(path))?.[1];
  const pathOf = (id: string): string | undefined => {
    const folders = root ? [root, join(root, "../archived_sessions")] : [dirname(path)];
    const paths = folders.flatMap((folder) => pathsUnder(folder, root ? 3 : 0));
    return paths.find((other) => other !== path && /^[\w-]+$/.test(id) && basename(other).endsWith(`${id}.jsonl`));
  };
  return {
    ...NO_OTHERS,
    has: (id) => pathOf(id) !== undefined,
    recordsOf(id) {
      const other = pathOf(id);
      return other ? recordsAt(other) : [];
    },
    *recordsBefore({ uuid, time }) {
      const original = logsWrittenSince(dirname(path), time).find((other) => other !== path && goesOnTo(other, uuid));
      for (const record of original ? recordsAt(original) : []) {
        if (record.uuid === uuid) return;
        yield record;
      }
    },
  };
}

/** The earliest first. */
function logsWrittenSince(folder: string, time: number): string[] {
  const paths = pathsUnder(folder, 0).filter((path) => path.endsWith(".jsonl"));
  const dated = paths.map((path) => ({ path, info: statSync(path, { throwIfNoEntry: false }) }));
  const later = dated.filter(({ info }) => info?.isFile() && info.mtimeMs >= time - CLOCK_ERROR_MS);
  return later.sort((a, b) => a.info!.mtimeMs - b.info!.mtimeMs).map(({ path }) => path);
}

/** Whether the log has this record, and does not start with it. It parses nothing, since most logs do not have it. */
function goesOnTo(path: string, uuid: string): boolean {
  let hasEarlier = false;
  for (const { text } of linesIn(piecesAt(path))) {
    if (text.includes(`"${uuid}"`)) return hasEarlier;
    hasEarlier ||= text.includes('"parentUuid"');
  }
  return false;
}

function pathsUnder(folder: string, depth: number): string[] {
  try {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    return paths.flatMap((path) => depth > 0 && /^\d+$/.test(basename(path)) ? pathsUnder(path, depth - 1) : path);
  } catch {
    return [];
  }
}

export function recordsAt(path: string): Iterable<Fields> {
  // Opening a FIFO would wait for ever.
  return statSync(path).isFile() ? recordsIn(piecesAt(path)) : [];
}

function* piecesAt(path: string): Generator<Uint8Array> {
  const file = openSync(path, "r");
  const buffer = new Uint8Array(PIECE_BYTES);
  try {
    for (let count; (count = readSync(file, buffer, 0, PIECE_BYTES, null)) > 0;) yield buffer.subarray(0, count);
  } finally {
    closeSync(file);
  }
}
