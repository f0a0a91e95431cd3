/** The `SessionStart` hook of Claude Code, Codex and Qwen Code. They give it JSON on stdin, and read JSON from stdout. */
import process from "node:process";
import { text as readText } from "node:stream/consumers";
import type { Fields } from "../../models/protocols/protocol.ts";
import { claudeCode } from "../../trajectory/sources/claude_code.ts";
import { codex } from "../../trajectory/sources/codex.ts";
import type { LogFormat } from "../../trajectory/sources/format.ts";
import { qwenCode } from "../../trajectory/sources/qwen_code.ts";
import type { Trajectory } from "../../trajectory/trajectory.ts";
import { latestCompaction, restoredAfter, restoredNow } from "../restored_at.ts";
import { logsBeside, recordsAt, trajectoryFrom } from "./logs.ts";

const FORMATS: Readonly<Record<string, LogFormat>> = { "claude-code": claudeCode, codex, "qwen-code": qwenCode };

/** On any fault it prints nothing, so that the session goes on as it would without the hook. */
export async function runHook(agent: string): Promise<void> {
  try {
    const additionalContext = textFor(agent, JSON.parse((await readText(process.stdin)).trim()));
    const hookSpecificOutput = { hookEventName: "SessionStart", additionalContext };
    if (additionalContext) console.log(JSON.stringify({ hookSpecificOutput }));
  } catch {
    // Nothing is added.
  }
}

function textFor(agent: string, { transcript_path: path, source, agent_id: subagent }: Fields): string {
  // The log is the main conversation's, and a subagent was never told what is in it.
  if (typeof path !== "string" || subagent) return "";
  const trajectory = trajectoryFrom(recordsAt(path), { format: FORMATS[agent]!, others: logsBeside(path) });
  const compaction = latestCompaction(trajectory);
  // Qwen Code does not store what a hook added, so it needs the same text again when it resumes.
  if (source === "resume" && agent === "qwen-code") {
    return compaction ? restoredAfter(trajectory, compaction, path) : "";
  }
  if (source !== "compact") return "";
  // Claude Code logs a compaction only after its hooks have run, so the latest in its log is an earlier one.
  const isLogged = compaction && agent !== "claude-code" && isAtEnd(trajectory, compaction.calls);
  return isLogged ? restoredAfter(trajectory, compaction, path) : restoredNow(trajectory, path);
}

/** Whether the agent has taken no step since its first `calls` calls. */
function isAtEnd(trajectory: Trajectory, calls: number): boolean {
  return trajectory.calls.slice(calls).every(({ role }) => role !== "agent");
}
