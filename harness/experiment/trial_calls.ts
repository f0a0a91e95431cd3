/** The mock's calls in an agent's trial. Each agent words its errors in its own way, so a call is judged by its effect. */
import { NO_TOOL, progressNote } from "../models/mock/agent.ts";
import { branchesOf, type PlannedCall } from "../models/mock/playbook.ts";
import { filesOf } from "../sandbox/files.ts";
import type { Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import { type Step, stepsOf } from "../trajectory/steps.ts";
import { historyOf, offeredTools, type Trajectory } from "../trajectory/trajectory.ts";

export interface TrialCall extends PlannedCall {
  /** What its result has, if it worked. A call with none must change a file. */
  readonly shows?: string;
}

const FOLDER = "harnesslab-trial";
const FILE = `${FOLDER}/sample.txt`;

export const TRIAL_FILES = filesOf({ [FILE]: "The sample's text\n" });

const TRIAL_CALLS: readonly TrialCall[] = [
  { name: "read_file", args: { path: FILE }, shows: "s text" },
  { name: "list_files", args: { path: FOLDER }, shows: "sample.txt" },
  { name: "search_files", args: { pattern: "text", path: FOLDER }, shows: "sample.txt" },
  { name: "run_command", args: { command: "echo sum-$((40 + 2))" }, shows: "sum-42" },
  { name: "write_file", args: { path: `${FOLDER}/new.txt`, content: "New\n" } },
  { name: "edit_file", args: { path: FILE, old_text: "text", new_text: "words" } },
];

/** One for each tool that the mock will use in these tasks. */
export function trialCalls(tasks: readonly Task[]): TrialCall[] {
  const steps = tasks.flatMap(({ playbook }) => playbook.turns).flatMap(({ steps }) => steps);
  const used = new Set(steps.flatMap(branchesOf).flat().map(({ name }) => name));
  return TRIAL_CALLS.filter(({ name }) => used.has(name));
}

const NO_MESSAGE =
  "the mock did not find the user's message in the request.\nSend the model what comes on stdin, unchanged";
const NO_TOOLS_OFFERED = "the agent offered the model no tool.\n" +
  'If it takes whole files from the reply, give their form, as in tools: { write_file: { reply: { text: "$path\\n```\\n$content```" } } }';

/** For an agent that takes its edits from the reply. The mock made all of `calls` in one. */
export function replyFault(calls: readonly TrialCall[], trajectory: Trajectory): string | undefined {
  const steps = stepsOf(trajectory);
  const answer = steps.find(({ reply }) => reply?.content.includes(progressNote({ turn: 1, step: Infinity })));
  if (!answer) return NO_MESSAGE;
  if (answer.reply!.content.includes(NO_TOOL)) {
    return calls.some(({ name }) => name === "run_command")
      ? "the mock had to run a command, and a reply can only give files.\nChoose tasks that need none"
      : `the mock had to edit ${FILE}, and the request did not show it.\nHave the agent send the workspace's files, in the form of "tools.write_file"`;
  }
  const writes = calls.some(({ shows }) => !shows);
  if (!writes || steps.some(({ changes }) => changes.length > 0)) return undefined;
  return `the mock's reply changed no file. It was: ${brief(answer.reply!.content, 150)}\n` +
    'Give "tools.write_file" the form that the agent asks the model for';
}

/** The first thing that went wrong, and its fix. The mock made each of `calls` in a step of its own. */
export function firstFault(calls: readonly TrialCall[], trajectory: Trajectory): string | undefined {
  const steps = stepsOf(trajectory);
  const stepSaying = (text: string): Step | undefined => steps.find(({ reply }) => reply?.content.includes(text));
  const hasTools = offeredTools(trajectory).length > 0;
  for (const [index, { name, shows }] of calls.entries()) {
    const step = stepSaying(progressNote({ turn: 1, step: index + 1 }));
    const fix = `Give the agent's own call in "tools: { ${name}: { TOOL: ARGUMENTS } }"`;
    if (!step && stepSaying(NO_TOOL)) {
      return hasTools ? `the mock found no tool for its ${name}.\n${fix}` : NO_TOOLS_OFFERED;
    }
    if (!step && index === 0) return NO_MESSAGE;
    // The agent stopped early, or the trial did.
    if (!step) return undefined;
    const [call] = step.reply!.calls;
    if (!call) return `the mock's ${name} did not reach the agent as a tool call.\n${fix}`;
    const result = historyOf(trajectory).find((message) => message.role === "tool" && message.callId === call.id);
    if (shows ? result?.content.includes(shows) : step.changes.length > 0) continue;
    // A compaction can take a result away before any step is sent it.
    if (shows && !result && step !== steps.at(-1)) continue;
    const answer = result ? `The result was: ${brief(result.content, 300)}` : "It sent no result back";
    return `the mock's call ${call.name} ${brief(call.arguments, 150)} did not work. ${answer}\n${fix}`;
  }
  return undefined;
}
