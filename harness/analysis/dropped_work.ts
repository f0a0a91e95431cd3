/** The files and commands that a compaction took out of the context, and the files that were then read again. */
import { win32 } from "node:path";
import { callsIn, type Message, type ToolCall } from "../agent/messages.ts";
import { shownFiles } from "../agent/shell_files.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { toolUse } from "../agent/tool_uses.ts";
import { total } from "../math/totals.ts";
import type { Compaction } from "../trajectory/compactions.ts";
import type { Step } from "../trajectory/steps.ts";
import { messagesOf, type Trajectory } from "../trajectory/trajectory.ts";

export interface DroppedWork {
  /** Those that the new context no longer names. `null` if the summary cannot be read. */
  readonly files_gone: readonly string[] | null;
  readonly commands_gone: readonly string[] | null;
  /** Read before it, and again before the next compaction. */
  readonly files_read_again: readonly string[];
  /** Our estimate of the results that first showed each of them again. */
  readonly tokens_read_again: number;
}

interface Work {
  readonly files: Set<string>;
  /** For each file, the first call that read it, and its share of the files that this call read. */
  readonly read: Map<string, { call: ToolCall; share: number }>;
  readonly commands: Set<string>;
}

export function droppedWork(
  { step, thread, position, removed, after: hashes, isSummaryHidden: isHidden }: Compaction,
  { trajectory, steps }: { trajectory: Trajectory; steps: readonly Step[] },
): DroppedWork {
  const later = step ? steps.slice(step.number - 1).filter(({ call }) => call.thread === thread) : [];
  const end = later.findIndex((other) => other !== step && other.rewrite?.isCompaction);
  const after = workIn(later.slice(0, end < 0 ? undefined : end).flatMap(({ reply }) => reply ?? []));
  const before = workIn(messagesOf(trajectory, removed));
  const context = messagesOf(trajectory, hashes);
  const kept = workIn(context);
  const text = context.flatMap(({ role, content }) => role === "tool" ? [] : content).join("\n");
  // A summary names a file as it likes, so its last part is enough. win32 splits at both kinds of slash.
  const isFileGone = (path: string): boolean => !kept.files.has(path) && !text.includes(win32.basename(path));
  const isCommandGone = (command: string): boolean => !kept.commands.has(command) && !text.includes(command);
  const readAgain = [...before.read.keys()].filter((path) => after.read.has(path));
  const added = messagesOf(
    trajectory,
    trajectory.history.slice(position, later[end]?.call.position).map(({ item }) => item),
  );
  const results = new Map(added.flatMap((item) => item.role === "tool" ? [[item.callId, item] as const] : []));
  const sizes = readAgain.map((path) => {
    const { call, share } = after.read.get(path)!;
    const result = results.get(call.id);
    return result ? share * estimateTokens([result]) : 0;
  });
  return {
    files_gone: isHidden ? null : [...before.files].filter(isFileGone),
    commands_gone: isHidden ? null : [...before.commands].filter(isCommandGone),
    files_read_again: readAgain,
    tokens_read_again: Math.round(total(sizes)!),
  };
}

function workIn(messages: readonly Message[]): Work {
  const work: Work = { files: new Set(), read: new Map(), commands: new Set() };
  for (const call of callsIn(messages)) {
    const { commands, read, changed } = toolUse(call);
    const shown = commands.map(shownFiles);
    const allRead = [...read, ...shown.flat()];
    for (const [index, command] of commands.entries()) if (shown[index]!.length === 0) work.commands.add(command);
    for (const file of [...changed, ...allRead]) work.files.add(file);
    for (const file of allRead) if (!work.read.has(file)) work.read.set(file, { call, share: 1 / allRead.length });
  }
  return work;
}
