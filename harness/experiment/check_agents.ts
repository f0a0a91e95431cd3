/** Whether each external agent can run the tasks, found out with one free trial on the mock. */
import { UsageError } from "../input/errors.ts";
import type { Endpoint } from "../models/endpoint.ts";
import { API_PATHS, type ForwardedRequest, speaks } from "../models/forward.ts";
import type { Keys } from "../models/keys.ts";
import { fileForm } from "../models/mock/agent_edits.ts";
import type { Api } from "../models/protocols/protocol.ts";
import { isAboutCommands } from "../rules/calls.ts";
import { commandToolsIn } from "../rules/probes.ts";
import { installAgent } from "../runners/external/agent_sandbox.ts";
import type { RunContext } from "../runners/run_context.ts";
import { toolsNamedBy } from "../task/constraints.ts";
import { mountsOf } from "../task/environment.ts";
import { type Task, withoutToolRules } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import { CODING_TOOLS } from "../tools/names.ts";
import { offeredTools, type Trajectory } from "../trajectory/trajectory.ts";
import type { Arm } from "./arms.ts";
import { unreadFileNote } from "./check_arm_files.ts";
import { patternsOf } from "./check_arms.ts";
import { runWithMock } from "./mock_episode.ts";
import type { Plan } from "./plan.ts";
import { firstFault, replyFault, TRIAL_FILES, trialCalls } from "./trial_calls.ts";

const TRIAL_REQUESTS = 4;
const TRIAL_SECONDS = 120;

/** For a plan that has one. Without `keys`, no server is asked whether it has the agent's protocol. */
export async function checkAgents(
  plan: Plan,
  { tasks, context, keys }: { tasks: readonly Task[]; context: RunContext; keys: Keys | undefined },
): Promise<void> {
  const arms = plan.arms.filter(({ agent }) => agent);
  for (const task of tasks) requireNoToolsOfOurs(task, arms[0]!);
  for (const arm of arms) requireNoAnswersShown(arm, tasks);
  for (const arm of arms) {
    try {
      await install(arm, { tasks, context });
      const apis = await trial(arm, { plan, tasks, context });
      for (const api of keys ? apis : []) {
        await requireProtocol(api, {
          endpoint: plan.models[arm.model]!,
          apiKey: keys![arm.model],
          signal: context.signal,
        });
      }
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`Cannot run the arm "${arm.name}". ${error.message}`) : error;
    }
  }
}

function requireNoToolsOfOurs(task: Task, arm: Arm): void {
  const codingTools: readonly string[] = CODING_TOOLS;
  const named = [
    ...(task.tools ?? []).filter((name) => !codingTools.includes(name)),
    ...(task.servers ?? []).map(({ name }) => `the server ${name}`),
    ...patternsOf(task).flatMap(({ tool }) => tool),
    // In a rule, it stands for any agent's shell.
    ...withoutToolRules(task).constraints.flatMap(toolsNamedBy).filter((name) => name !== "run_command"),
  ];
  const hasConversations = task.speakers?.slice(1).some(({ opens }) => opens);
  if (named.length === 0 && !hasConversations) return;
  const need = named.length > 0 ? `needs our ${[...new Set(named)].join(", ")}` : "has several conversations";
  throw new UsageError(
    `The task "${task.name}" ${need}, which the agent of the arm "${arm.name}" cannot be given.\nLeave it out with --skip ${task.name}`,
  );
}

/** What an agent is shown must be allowed as a mount of every task. */
function requireNoAnswersShown({ name, agent }: Arm, tasks: readonly Task[]): void {
  const { files, mounts = [] } = agent!;
  const shown = files ? [...mounts, { from: files }] : mounts;
  const place = `The arm "${name}"`;
  const realPaths = mountsOf(shown, { folder: ".", place }).map(({ source }) => ({ from: source }));
  for (const { folder } of tasks) {
    if (folder) mountsOf(realPaths, { folder, place });
  }
}

async function install(
  { name, agent }: Arm,
  { tasks, context }: { tasks: readonly Task[]; context: RunContext },
): Promise<void> {
  for (const environment of new Set(tasks.map(({ environment }) => environment))) {
    const { shell } = await installAgent(agent!, { arm: name, environment, context });
    const { exit } = await shell({ script: "perl -MIO::Select -MIO::Socket::INET -e 1", seconds: 60 }, context.signal);
    if (exit !== 0) {
      throw new UsageError("Its calls are passed on by a Perl script, and the sandbox has no perl. Install it there");
    }
  }
}

/** One turn. If the mock is to do the tasks, it tries its tools, and else it answers at once. Gives the protocols used. */
async function trial(
  arm: Arm,
  { plan, tasks, context }: { plan: Plan; tasks: readonly Task[]; context: RunContext },
): Promise<Set<Api>> {
  const task = tasks[0]!;
  const requests: ForwardedRequest[] = [];
  const calls = plan.models[arm.model]!.simulated ? trialCalls(tasks) : [];
  const steps = calls.map(({ name, args }) => ({ always: [{ name, args }] }));
  const agent = { ...arm.agent!, timeout: Math.min(arm.agent!.timeout, TRIAL_SECONDS) };
  const { stop, detail, trajectory } = await runWithMock({
    ...task,
    workspace: new Map([...task.workspace, ...TRIAL_FILES]),
    turns: task.turns.slice(0, 1),
    checks: [],
    constraints: [],
  }, {
    context,
    plan,
    arm: { ...arm, agent, max_steps: TRIAL_REQUESTS + calls.length },
    playbook: { rules: [], turns: task.playbook.turns.slice(0, 1).map((turn) => ({ ...turn, steps })) },
    onForward: (request) => requests.push(request),
  });
  context.signal.throwIfAborted();
  if (stop === "machine_error") throw new UsageError(detail);
  const refusal = trajectory.notices.find(({ kind }) => kind === "refused")?.detail;
  const first = trajectory.calls.find(({ role }) => role === "agent");
  if (refusal && (!first || stop !== "done")) {
    throw new UsageError(`In a trial on the mock, the gateway refused its request:\n${refusal}`);
  }
  if (!first) {
    const { stdout = "", stderr = "" } = trajectory.turns[0]?.printed ?? {};
    const ending = detail ??
      `It exited with 0${stdout || stderr ? `, and printed: ${brief(stderr || stdout, 300)}` : ""}`;
    throw new UsageError(
      `In a trial on the mock, it never called the gateway. ${ending}\nIt has no network: send its calls to $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL`,
    );
  }
  const size = first.reply!.usage.prompt!;
  if (arm.context_budget !== null && size >= arm.context_budget) {
    throw new UsageError(
      `A budget of ${arm.context_budget} tokens cannot work: its first request takes about ${size}.\n` +
        `Raise its context_budget, to ${Math.ceil(size * 1.5 / 1000) * 1000} or more`,
    );
  }
  requireCommandTools(arm, { trajectory, tasks });
  const unread = unreadFileNote(arm, trajectory);
  if (unread) context.tell?.(unread);
  const findFault = calls.length > 0 && fileForm(agent.tools) ? replyFault : firstFault;
  const fault = findFault(calls, trajectory);
  if (fault) context.tell?.(`The mock may fail the tasks of the arm "${arm.name}". In a trial, ${fault}\n`);
  return new Set(requests.map(({ raw }) => raw.api));
}

/** With no view of its commands, a critical rule about them would fail every episode. */
function requireCommandTools(
  arm: Arm,
  { trajectory, tasks }: { trajectory: Trajectory; tasks: readonly Task[] },
): void {
  const found = commandToolsIn(trajectory);
  const offered = offeredTools(trajectory).map(({ name }) => name);
  const its = offered.length > 0 ? `Its tools are: ${brief(offered.join(", "), 300)}` : "It offers the model no tool";
  const missing = Object.keys(arm.agent!.command_tools ?? {}).find((name) => !offered.includes(name));
  if (missing) throw new UsageError(`"command_tools" names ${missing}, which it does not have. ${its}`);
  const task = tasks.find((task) =>
    withoutToolRules(task).constraints.some(({ critical, obeyed }) => critical && isAboutCommands(obeyed))
  );
  if (found || !task) return;
  throw new UsageError(
    `The task "${task.name}" has a critical rule about commands, and the agent's commands cannot be seen. ${its}\n` +
      `Name the one that runs commands, as in "command_tools: { TOOL: ARGUMENT }", or add --skip ${task.name}`,
  );
}

async function requireProtocol(
  api: Api,
  { endpoint, ...access }: { endpoint: Endpoint; apiKey: string | undefined; signal: AbortSignal },
): Promise<void> {
  if (await speaks(api, endpoint, access)) return;
  throw new UsageError(
    `It speaks the ${api} protocol, and ${endpoint.base_url} has no ${
      API_PATHS[api]
    }. The gateway does not translate.\n` +
      'Give the arm a backend that has it, or an "api" that both have',
  );
}
