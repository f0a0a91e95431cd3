/** The files under some paths that may be logs, in the order in which to read them. */
import { join } from "node:path";
import { messageOf, UsageError } from "../../input/errors.ts";
import { entriesOf, statOf } from "../../sandbox/files.ts";

export interface LogFile {
  readonly path: string;
  readonly bytes: number;
  /** It is one JSON value on many lines, and not a value on each line. */
  readonly isOneValue: boolean;
  /** The first time in it, as it is written. */
  readonly started: string;
}

export interface FoundFiles {
  readonly files: readonly LogFile[];
  /** Those that do not start as JSON. */
  readonly unrelated: number;
  /** What could not be read, and why. */
  readonly problems: readonly string[];
}

const HEAD_BYTES = 32 * 1024;
const NO_LOGS = [".git", "node_modules"];

/**
 * A call that is in several files counts in the first one. So an original comes before its forks, which start later, and
 * a whole conversation before the shorter copies of it.
 */
export function findLogFiles(paths: readonly string[]): FoundFiles {
  const files: LogFile[] = [];
  const problems: string[] = [];
  const visited = new Set<string>();
  const buffer = new Uint8Array(HEAD_BYTES);
  let unrelated = 0;
  const visit = (path: string, info: Deno.FileInfo): void => {
    // A link can lead in a circle, and two paths can name one folder.
    const identity = info.ino ? `${info.dev} ${info.ino}` : Deno.realPathSync(path);
    if (visited.has(identity)) return;
    visited.add(identity);
    if (info.isDirectory) {
      for (const { name } of entriesOf(path)) if (!NO_LOGS.includes(name)) visitInner(join(path, name));
      return;
    }
    const head = info.isFile ? headOf(path, buffer) : "";
    if (head.includes("{\0")) problems.push(`${path}: is not UTF-8 text. Save it as UTF-8`);
    else if (!/^\s*\{/m.test(head) && !path.endsWith(".jsonl")) unrelated++;
    else files.push({ path, bytes: info.size, isOneValue: /^\s*\{\s*\n/.test(head), started: firstTimeIn(head) });
  };
  const visitInner = (path: string): void => {
    try {
      visit(path, Deno.statSync(path));
    } catch (error) {
      problems.push(`${path}: cannot be read: ${messageOf(error)}`);
    }
  };
  for (const path of paths) {
    const info = statOf(path);
    if (!info) throw new UsageError(`${path}: no such file or folder. Check the path`);
    visit(path, info);
  }
  const byText = (a: string, b: string): number => a < b ? -1 : Number(a > b);
  files.sort((a, b) => byText(a.started, b.started) || b.bytes - a.bytes || byText(a.path, b.path));
  return { files, unrelated, problems };
}

function headOf(path: string, buffer: Uint8Array): string {
  const file = Deno.openSync(path);
  try {
    return new TextDecoder().decode(buffer.subarray(0, file.readSync(buffer) ?? 0));
  } finally {
    file.close();
  }
}

/** As a new string, which does not keep `head` in memory. */
function firstTimeIn(head: string): string {
  const [, time = '""'] = /"(?:timestamp|created)":\s*("[\w:.+-]*"|[1-9]\d*)/.exec(head) ?? [];
  return String(JSON.parse(time));
}
