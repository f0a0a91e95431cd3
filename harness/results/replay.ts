import { join } from "node:path";
import type { Message } from "../agent/messages.ts";
import { type Model, TurnStopped } from "../agent/seams.ts";
import { runEpisode } from "../experiment/episode.ts";
import type { Plan } from "../experiment/plan.ts";
import { verdictOf } from "../grading/verifier.ts";
import { itemHash } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";
import type { TraceEvent } from "../trajectory/trace.ts";
import { Journal } from "./journal.ts";
import type { EpisodeRecord } from "./record.ts";
import { episodeId } from "./store.ts";

export interface Replay {
  readonly episode: string;
  readonly same: boolean;
  /** The step whose request differed, if one did. */
  readonly step?: number;
  readonly difference?: string;
}

/** Runs a recorded episode with today's tools, strategy and checks, and stops at the first request that the record lacks. */
export async function replay(
  record: EpisodeRecord,
  { plan, task, events, context }: { plan: Plan; task: Task; events: readonly TraceEvent[]; context: RunContext },
): Promise<Replay> {
  const episode = episodeId(record);
  const journal = new Journal(
    events.filter((event) => event.type !== "call" || !/^(probe|abandoned|failed)$/.test(event.purpose)),
  );
  let stray: string | undefined;
  const model: Model = (request) => {
    const recorded = journal.take(request);
    if (recorded) return Promise.resolve(recorded.reply);
    // A request that the provider refused has no recorded reply.
    if (["overflow", "format_error", "refusal"].includes(record.stop) && journal.drain().length === 0) {
      return Promise.reject(new TurnStopped(record.stop, record.detail ?? ""));
    }
    stray = request.purpose;
    return Promise.reject(new TurnStopped("cancelled", ""));
  };

  const arm = plan.arms.find(({ name }) => name === record.arm)!;
  const nonce = events.find((event) => event.type === "episode")?.nonce ?? "";
  const workspace = new Workspace(join(context.folder, episode), task.workspace);
  const setup = {
    task,
    arm,
    nonce,
    workspace,
    window: plan.settings.context_window,
    probes: false,
    lead: plan.fork?.lead,
  };
  const result = await runEpisode({ ...context, ...setup, connect: () => model }).finally(() => workspace.remove());
  if (stray) {
    const step = result.events.filter(({ type }) => type === "request").length + Number(stray !== "agent");
    const difference = firstDifference(historyOf(events), historyOf(result.events)) ??
      `the history is the same, so the strategy, a prompt or a tool's definition changed this ${stray} request`;
    return { episode, same: false, step, difference };
  }
  const grades = ({ stop, checks, constraints }: Pick<EpisodeRecord, "stop" | "checks" | "constraints">): string[] => [
    `the verdict is ${verdictOf({ stop, checks, constraints })}, with stop ${stop}`,
    ...checks.map(({ name, passed }) => `the check "${name}" ${passed ? "passes" : "fails"}`),
    ...constraints.map(({ id, behaviour }) => `the rule ${id} is ${behaviour}`),
  ];
  const changed = grades(result).filter((grade) => !grades(record).includes(grade));
  if (journal.drain().length > 0) changed.push("it makes fewer requests");
  return changed.length > 0
    ? { episode, same: false, difference: `no request differs, but now ${changed.join("; ")}` }
    : { episode, same: true };
}

function historyOf(events: readonly (TraceEvent | EpisodeEvent)[]): Message[] {
  return events.flatMap((event) => event.type === "message" ? [event.message] : []);
}

function firstDifference(recorded: readonly Message[], now: readonly Message[]): string | undefined {
  const index = now.findIndex((message, index) => !recorded[index] || itemHash(message) !== itemHash(recorded[index]));
  if (index < 0) return undefined;
  const [was, is] = [recorded[index]?.content ?? "", now[index]!.content];
  let at = 0;
  while (at < is.length && was[at] === is[at]) at++;
  const around = (text: string): string => JSON.stringify(brief(text.slice(Math.max(0, at - 30)), 90));
  return `message ${index} (${now[index]!.role}) was ${around(was)}, and is now ${around(is)}`;
}
