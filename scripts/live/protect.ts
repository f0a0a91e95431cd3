/**
 * Runs each real agent with and without `protect`, on a mock whose summaries drop every rule. The gateway shows which
 * requests held the rule of the first turn. A third arm forks the conversation at every turn.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { PROTECTED_AGENTS } from "../../harness/compaction/install/agents.ts";
import { lastRun } from "../../harness/compaction/last_run.ts";
import { toTerminal } from "../../harness/report/blocks.ts";
import { readResults, storedTrajectory } from "../../harness/results/read.ts";
import { agentOf } from "../../harness/runners/external/agent.ts";
import { filesOf, writeFiles } from "../../harness/sandbox/files.ts";
import { loadTasks } from "../../harness/task/load.ts";
import { contextAt } from "../../harness/trajectory/context.ts";
import { stepsOf } from "../../harness/trajectory/steps.ts";
import type { Trajectory } from "../../harness/trajectory/trajectory.ts";
import { run } from "../programs.ts";

interface Agent {
  readonly budget: number;
  /** In its home. */
  readonly logs: string;
  /** What to replace in its command, so that it forks the conversation. */
  readonly fork: readonly [string, string];
  /** Follows each later turn. */
  readonly paste?: string;
}

const TASK = "invoice";
const LOG_FOLDER = "agent-log";
const AGENTS: Readonly<Record<string, Agent>> = {
  "claude-code": { budget: 18_000, logs: ".claude/projects", fork: ["--continue", "--continue --fork-session"] },
  codex: {
    // It keeps about 20,000 tokens of the user's messages, so only long ones push the first one out.
    paste: "echo; seq -f 'Line %g of a pasted log.' 1900",
    budget: 38_000,
    logs: ".codex/sessions",
    fork: [
      "resume --last",
      "fork $(ls ~/.codex/sessions/*/*/*/* | tail -1 | grep -oE '[0-9a-f-]{36}.jsonl' | cut -c-36)",
    ],
  },
  pi: {
    budget: 6000,
    logs: ".pi/agent/sessions",
    fork: ["--continue", "--fork $(ls ~/.pi/agent/sessions/*/* | tail -1)"],
  },
  opencode: { budget: 12_000, logs: ".local/share/opencode/opencode.db*", fork: ["--continue", "--continue --fork"] },
  "qwen-code": { budget: 24_000, logs: ".qwen/projects", fork: ["--continue", "--continue --fork-session"] },
};

export async function protect(out: string, names: readonly string[] = Object.keys(AGENTS)): Promise<void> {
  const task = (await loadTasks([TASK]))[0]!;
  const { rule } = task.constraints.find(({ given }) => given.in === "user" && given.turn === 1)!;
  const arms = Object.fromEntries(names.flatMap((name) => armsFor(name, task.turns.length)));
  const config = { tasks: TASK, runs: 1, concurrency: 2, mock_rule_loss: 1, probes: false, arms };
  writeFiles(out, filesOf({ "arms.yaml": JSON.stringify(config) }));
  const paths = ["--config", join(out, "arms.yaml"), "--out", join(out, "results")];
  const args = ["task", "-q", "experiment", ...paths, "--network", "setup", "--keep-workspaces"];
  const { ok, log } = await run(Deno.execPath(), args, { INIT_CWD: Deno.cwd() });
  assert.ok(ok, log);

  const results = readResults(join(out, "results"));
  const workspaces = log.match(/^Workspaces: (.+)$/m)![1]!;
  const rows = [];
  for (const arm of Object.keys(arms)) {
    const record = results.records.find((record) => record.arm === arm)!;
    assert.equal(record.verdict, "pass", `${arm}: ${record.detail}`);
    const logs = [join(workspaces, `${TASK}.${arm}.1`, LOG_FOLDER)];
    const check = await lastRun(logs, { project: undefined, signal: new AbortController().signal });
    const counts = countsIn(storedTrajectory(record, results)!, rule);
    rows.push({ arm, ...counts, breaks: record.cache_breaks.length, check: check?.result });
  }
  const header = ["arm", "compactions", "in a turn", "later requests", "with the rule", "cache breaks", "--check"];
  console.log(toTerminal([{ table: [header, ...rows.map((row) => Object.values(row).map(String))] }]));

  for (const { arm, compactions, inTurn, requests, withRule, check } of rows) {
    const [name, kind] = arm.split("_") as [string, string?];
    assert.ok(compactions >= 2 && inTurn >= 1, `${arm} compacted too little`);
    if (!kind) continue;
    // Qwen Code sends its first request after a compaction before the hook has run.
    const { hidesHooks } = PROTECTED_AGENTS[name]!;
    assert.ok(requests - withRule <= (hidesHooks ? compactions : 0), `${arm} lost the rule`);
    assert.ok(hidesHooks || check === "restored", `${arm}: --check says ${check}`);
  }
}

/** The log is copied only after the last turn, so that the agent never sees the copy. */
function armsFor(preset: string, turns: number): [string, object][] {
  const { budget, logs, fork, paste = ":" } = AGENTS[preset]!;
  const agent = agentOf({ preset }, { arm: preset });
  const later = agent.later_command ?? agent.command;
  assert.ok(later.includes(fork[0]), `${preset} has no ${fork[0]}`);
  const copy = `[ $HARNESSLAB_TURN = ${turns} ] || exit 0\nmkdir ${LOG_FOLDER}\ncp -r ~/${logs} ${LOG_FOLDER}`;
  const arm = (protect: boolean, command: string): object => ({
    context_budget: budget,
    agent: { preset, protect, later_command: `(cat; ${paste}) | (${command}\n) || exit\n${copy}` },
  });
  return [
    [preset, arm(false, later)],
    [`${preset}_protected`, arm(true, later)],
    [`${preset}_forked`, arm(true, later.replace(fork[0], () => fork[1]))],
  ];
}

function countsIn(
  trajectory: Trajectory,
  rule: string,
): Record<"compactions" | "inTurn" | "requests" | "withRule", number> {
  const later = stepsOf(trajectory).filter(({ compactions }) => compactions > 0);
  const compacted = later.filter(({ rewrites }) => rewrites.some(({ isCompaction }) => isCompaction));
  return {
    compactions: compacted.length,
    inTurn: compacted.filter(({ call, last }) => call.turn === last?.call.turn).length,
    requests: later.length,
    withRule:
      later.filter(({ call }) => contextAt(trajectory, call).some(({ content }) => content.includes(rule))).length,
  };
}
