/** The conversations under some paths that have cases. Only their names stay in memory, and each is read when it is needed. */
import { basename } from "node:path";
import type { Message } from "../../agent/messages.ts";
import { UsageError } from "../../input/errors.ts";
import { hash } from "../../math/hash.ts";
import { findLogFiles, type LogFile } from "../../trajectory/sources/find.ts";
import { otherLogs, type ReadLog, readLogs, type ReadOptions } from "../../trajectory/sources/read.ts";
import { type CaseKind, type CutConversation, kindOf, mapMessages } from "./case.ts";
import { CASE_FILE, readCaseFile } from "./case_file.ts";
import { cutConversation, findCuts } from "./cut_log.ts";

export interface CaseSource {
  readonly name: string;
  readonly kind: CaseKind;
  /** Of all that could change a score. */
  readonly hash: string;
  readonly mustKeep: readonly string[];
  load(): Promise<CutConversation>;
}

export interface FoundCases {
  readonly sources: readonly CaseSource[];
  /** Each names a file that could not be read in full. */
  readonly damage: readonly string[];
}

export interface FindOptions {
  readonly budget: number;
  readonly signal: AbortSignal;
  onProgress(share: number): void;
}

/** Of a conversation and its copies or forks, only the first counts, so that the paired test has independent units. */
export async function findCases(paths: readonly string[], options: FindOptions): Promise<FoundCases> {
  const { files, unrelated, problems } = findLogFiles(paths);
  const caseFiles = [...unrelated, ...files.map(({ path }) => path)].filter((path) => CASE_FILE.test(path)).sort();
  const sources = new Map<string, CaseSource>();
  const add = (path: string, conversation: CutConversation, load: CaseSource["load"]): void => {
    const own = hash(JSON.stringify(withPlainIds(conversation)));
    const name = sources.has(nameFor(path)) ? `${nameFor(path)}-${own.slice(0, 8)}` : nameFor(path);
    const { mustKeep } = conversation;
    sources.set(name, { name, kind: kindOf(conversation), hash: own, mustKeep, load: () => load().then(withPlainIds) });
  };
  for (const path of caseFiles) add(path, readCaseFile(path), () => Promise.resolve(readCaseFile(path)));

  const damage = [...problems];
  const others = otherLogs(files);
  const seen = new Set<string>();
  for (const [index, file] of files.entries()) {
    for await (const read of CASE_FILE.test(file.path) ? [] : readLogs(file, { load: "totals", others })) {
      damage.push(...read.damage.slice(0, 1));
      const keys = read.log.identities.flatMap(({ keys }) => keys);
      if (keys.some((key) => seen.has(key))) continue;
      if (findCuts(read.log.trajectory, options.budget).cuts.length === 0) continue;
      for (const key of keys) seen.add(key);
      const load = loaderFor(file, { name: read.file, others, budget: options.budget });
      const conversation = await load();
      if (conversation) add(read.file, conversation, required(load, read.file));
    }
    options.onProgress((index + 1) / files.length);
    options.signal.throwIfAborted();
  }
  return { sources: [...sources.values()], damage };
}

/** It is made apart from the loop above, so that it keeps no log in memory. */
function loaderFor(
  file: LogFile,
  { name, others, budget }: { name: string; budget: number } & Pick<ReadOptions, "others">,
): () => Promise<CutConversation | undefined> {
  return async () => {
    let found: ReadLog | undefined;
    for await (const read of readLogs(file, { load: "whole", others })) if (read.file === name) found = read;
    const cuts = found && findCuts(found.log.trajectory, budget);
    return cuts?.cuts.length ? cutConversation(found!.log.trajectory, cuts, found!.format!) : undefined;
  };
}

function required(load: () => Promise<CutConversation | undefined>, name: string): CaseSource["load"] {
  return async () => {
    const conversation = await load();
    if (!conversation) throw new UsageError(`${name} has changed while it was read. Try again`);
    return conversation;
  };
}

export function nameFor(path: string): string {
  return basename(path).replace(/^.*#/, "").replace(CASE_FILE, "").replace(/\.jsonl?(\.\w+)?$/, "");
}

/** Each provider has its own rules for the ids and names of calls, and these pass them all. */
function withPlainIds(conversation: CutConversation): CutConversation {
  let [calls, results] = [0, 0];
  return mapMessages(conversation, (message): Message => {
    if (message.role === "tool") return { ...message, callId: `call_${++results}` };
    if (message.role !== "assistant") return message;
    const plain = message.calls.map((call) => ({
      ...call,
      id: `call_${++calls}`,
      name: call.name.replace(/[^\w-]/g, "_").slice(0, 64),
    }));
    return { ...message, calls: plain };
  });
}
