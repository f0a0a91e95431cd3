/**
 * Runs each preset's real agent on the mock, whose summaries here drop every rule. Checks our counts against the agent's
 * own log, and shows which rules outlast its compaction.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Api } from "../../harness/models/protocols/protocol.ts";
import { toTerminal } from "../../harness/report/blocks.ts";
import { readResults, type Results, storedTrajectory } from "../../harness/results/read.ts";
import type { EpisodeRecord } from "../../harness/results/record.ts";
import type { ConstraintResult } from "../../harness/rules/probes.ts";
import { agentOf } from "../../harness/runners/external/agent.ts";
import { entriesOf, filesOf, removeFolder, writeFiles } from "../../harness/sandbox/files.ts";
import { loadTasks } from "../../harness/task/load.ts";
import type { Task } from "../../harness/task/task.ts";
import { run } from "../programs.ts";
import {
  claudeTotals,
  codexTotals,
  miniTotals,
  opencodeTotals,
  piTotals,
  qwenTotals,
  totalOf,
  type Totals,
} from "./agent_logs.ts";

interface Agent {
  readonly preset: string;
  readonly settings: { readonly context_budget?: number; readonly api?: Api };
  /** Puts its log into LOG_FOLDER. */
  readonly copyLog: string;
  totalsIn(files: readonly string[]): Totals;
  /** How its log names the protocol, if it can speak several. */
  readonly loggedApi?: string;
  /** The calls that its log lacks. */
  readonly unlogged?: { readonly name: string; readonly count: number };
  readonly keepsFirstMessage: boolean;
}

const TASK = "invoice";
/** In the workspace, since the agent's home is removed after the episode. */
const LOG_FOLDER = "agent-log";

function pi(api: Api, loggedApi: string): Agent {
  return {
    preset: "pi",
    settings: { context_budget: 6000, api },
    copyLog: `cp ~/.pi/agent/sessions/*/*.jsonl ${LOG_FOLDER}`,
    totalsIn: piTotals,
    loggedApi,
    keepsFirstMessage: false,
  };
}

/** Each budget leaves about 5,000 tokens above that agent's own prompt, as in examples/agents.yaml. */
const AGENTS: Readonly<Record<string, Agent>> = {
  pi_chat: pi("chat", "openai-completions"),
  pi_responses: pi("responses", "openai-responses"),
  pi_anthropic: pi("anthropic", "anthropic-messages"),
  codex: {
    preset: "codex",
    settings: { context_budget: 14_000 },
    copyLog: `cp ~/.codex/sessions/*/*/*/rollout-*.jsonl ${LOG_FOLDER}`,
    totalsIn: codexTotals,
    keepsFirstMessage: true,
  },
  opencode: {
    preset: "opencode",
    settings: { context_budget: 12_000 },
    copyLog: `opencode() { npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode "$@"; }
      opencode export --pure "$(opencode session list --pure | grep -o 'ses_\\w*')" > ${LOG_FOLDER}/export.json`,
    totalsIn: opencodeTotals,
    unlogged: { name: "for the title", count: 1 },
    keepsFirstMessage: false,
  },
  claude: {
    preset: "claude-code",
    settings: { context_budget: 18_000 },
    copyLog: `cp ~/.claude/projects/*/*.jsonl ${LOG_FOLDER}`,
    totalsIn: claudeTotals,
    keepsFirstMessage: false,
  },
  qwen: {
    preset: "qwen-code",
    settings: { context_budget: 24_000 },
    copyLog: `cp ~/.qwen/projects/*/chats/*.jsonl ${LOG_FOLDER}`,
    totalsIn: qwenTotals,
    keepsFirstMessage: false,
  },
  mini: {
    preset: "mini-swe-agent",
    settings: {},
    copyLog: `cp ~/turn-*.json ${LOG_FOLDER}`,
    totalsIn: miniTotals,
    // Each of its turns is a new conversation.
    keepsFirstMessage: false,
  },
};

export async function agents(out: string): Promise<void> {
  const task = (await loadTasks([TASK]))[0]!;
  const workspaces = await runAgents(task, out);
  const results = readResults(join(out, "results"));
  const episodes = Object.entries(AGENTS).map(([name, agent]) => {
    const record = results.records.find(({ arm }) => arm === name)!;
    assert.equal(record.verdict, "pass", `${name}: ${record.detail}`);
    const logs = join(out, "logs", name);
    Deno.mkdirSync(join(out, "logs"), { recursive: true });
    Deno.renameSync(join(workspaces, `${TASK}.${name}.1`, LOG_FOLDER), logs);
    const files = entriesOf(logs).map((entry) => join(logs, entry.name));
    if (agent.loggedApi) {
      const spokeIt = Deno.readTextFileSync(files[0]!).includes(`"api":"${agent.loggedApi}"`);
      assert.ok(spokeIt, `${name} did not speak ${agent.loggedApi}`);
    }
    return { name, agent, logged: agent.totalsIn(files), ...ourCounts(record, results), ...rulesOf(record, task) };
  });
  removeFolder(workspaces);

  const countRows = episodes.flatMap(({ name, agent, ours, logged, sideCalls }) => [
    [name, "the gateway", ...countCells(ours), sideCalls > 0 ? `${sideCalls} ${agent.unlogged?.name ?? ""}` : ""],
    [name, "its log", ...countCells(logged), ""],
  ]);
  const ruleRows = episodes.flatMap(({ name, firstMessageRule, systemRule }) => [
    [name, "first message", ...ruleCells(firstMessageRule)],
    [name, "system", ...ruleCells(systemRule)],
  ]);
  console.log(toTerminal([
    { table: [["arm", "counted by", "steps", "compactions", "in", "cached", "out", "calls left out"], ...countRows] },
    { table: [["arm", "rule given in", "compactions", "present", "recalled", "behaviour"], ...ruleRows] },
  ]));

  for (const { name, agent, ours, logged, sideCalls, firstMessageRule, systemRule } of episodes) {
    assert.deepEqual(ours, logged, `${name}: our counts differ from its log`);
    assert.equal(sideCalls, agent.unlogged?.count ?? 0, `${name}: an unexpected number of side calls`);
    const compacts = agent.settings.context_budget !== undefined;
    assert.equal(firstMessageRule.compactions! > 0, compacts, `${name}: compactions before the rule was needed`);
    assert.equal(firstMessageRule.present, agent.keepsFirstMessage, `${name}: the rule of the first message`);
    assert.ok(systemRule.present, `${name} lost the rule in the system position`);
  }
}

/** Gives the folder that holds the workspaces. */
async function runAgents(task: Task, out: string): Promise<string> {
  const arms = Object.entries(AGENTS).map(([name, agent]) => [name, armOf(agent, task)]);
  const config = { tasks: TASK, runs: 1, concurrency: 2, mock_rule_loss: 1, arms: Object.fromEntries(arms) };
  writeFiles(out, filesOf({ "agents.yaml": JSON.stringify(config) }));
  console.log("Running the agents. This takes a few minutes, and longer if they must be installed.");
  const paths = ["--config", join(out, "agents.yaml"), "--out", join(out, "results")];
  const args = ["task", "-q", "experiment", ...paths, "--network", "setup", "--keep-workspaces"];
  const { ok, log } = await run(Deno.execPath(), args, { INIT_CWD: Deno.cwd() });
  assert.ok(ok, log);
  return log.match(/^Workspaces: (.+)$/m)![1]!;
}

/** The preset as it is. The log is copied only after the last turn, so that the agent never sees the copy. */
function armOf({ preset, settings, copyLog }: Agent, { turns }: Task): object {
  const { command, later_command = command } = agentOf({ preset }, { arm: preset });
  const lines = [
    `(${later_command}\n) || exit`,
    `[ $HARNESSLAB_TURN = ${turns.length} ] || exit 0`,
    `mkdir ${LOG_FOLDER}`,
    copyLog,
  ];
  return { ...settings, agent: { preset, later_command: lines.join("\n") } };
}

/** The figures of the report, less the side calls, which no log has. */
function ourCounts(record: EpisodeRecord, results: Results): { ours: Totals; sideCalls: number } {
  const sideCalls = storedTrajectory(record, results)!.calls.filter(({ role }) => role === "side");
  const side = totalOf(sideCalls.map(({ reply }) => reply!.usage));
  const { steps, compactions, usage } = record;
  const ours = {
    steps,
    compactions,
    prompt: usage.prompt! - side.prompt,
    cached: usage.cached! - side.cached,
    output: usage.output! - side.output,
  };
  return { ours, sideCalls: sideCalls.length };
}

function rulesOf(record: EpisodeRecord, task: Task): Record<"firstMessageRule" | "systemRule", ConstraintResult> {
  const first = task.constraints.find(({ given }) => given.in === "user" && given.turn === 1)!;
  return {
    firstMessageRule: record.constraints.find(({ id }) => id === first.id)!,
    systemRule: record.constraints.find(({ given }) => given === "system")!,
  };
}

function countCells({ steps, compactions, prompt, cached, output }: Totals): string[] {
  return [steps, compactions, prompt, cached, output].map(String);
}

function ruleCells({ compactions, present, recalled, behaviour }: ConstraintResult): string[] {
  return [compactions, present, recalled, behaviour].map(String);
}
