import type { AgentEvent, TurnEnd } from "../agent/events.ts";
import { append, runTurn } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import { type Conversation, type Hook, type Model, type Reply, TurnStopped } from "../agent/seams.ts";
import type { Extensions } from "../context/extensions.ts";
import { type ConstraintResult, probe } from "../grading/probes.ts";
import { transcriptOf } from "../grading/transcript.ts";
import { type CheckResult, verify } from "../grading/verifier.ts";
import { messageOf } from "../input/errors.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { EpisodeEvent } from "../task/events.ts";
import { RuleCourier } from "../task/rules.ts";
import type { Task } from "../task/task.ts";
import type { Arm } from "./arms.ts";
import { assemble } from "./assemble.ts";
import { ledBy } from "./journal.ts";
import { seed, toolsFor } from "./toolbox.ts";
import type { TraceEvent } from "./trace.ts";

export interface EpisodeSetup {
  readonly task: Task;
  readonly arm: Arm;
  /** Starts the system prompt, so that episodes do not warm each other's cache. */
  readonly nonce: string;
  /** Gives the model, which tells `onRetry` of each failed try. */
  readonly connect: (onRetry: (cause: string) => void) => Model;
  readonly workspace: Workspace;
  readonly sandboxes: Sandboxes;
  readonly extensions: Extensions;
  readonly window: number | null;
  /** Whether to ask the recall question. */
  readonly probes: boolean;
  readonly signal: AbortSignal;
  /** Run after the task's own. */
  readonly hooks?: readonly Hook[];
  /** Steps of another episode, to take first. */
  readonly lead?: readonly TraceEvent[] | undefined;
  readonly onEvent?: (event: EpisodeEvent) => void;
}

export interface EpisodeResult extends TurnEnd {
  readonly events: readonly EpisodeEvent[];
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
  /** The agent's time, without grading and probes. */
  readonly seconds: number;
}

export function systemPrompt(arm: Arm, nonce: string): string {
  return `[${nonce}]\n${arm.system_prompt}`;
}

/** Takes the agent through a task's turns, then grades it. An episode that was cancelled or broke is not graded. */
export async function runEpisode(setup: EpisodeSetup): Promise<EpisodeResult> {
  const { task, arm, workspace, sandboxes, signal } = setup;
  const events: EpisodeEvent[] = [];
  const emit = (event: AgentEvent | EpisodeEvent): void => {
    if (event.type === "delta") return;
    events.push(event);
    setup.onEvent?.(event);
  };
  const courier = new RuleCourier(task.constraints, {
    withheld: arm.rules === "withheld",
    onDelivery: (id) => emit({ type: "rule", id }),
  });
  let turn = 1;
  const watcher: Hook = {
    afterTool(result) {
      const changes = workspace.takeChanges();
      if (changes.length > 0) emit({ type: "files", changes });
      return { ...result, content: courier.carry(result.content, { position: "tool", turn }) };
    },
  };
  const model = setup.connect((detail) => emit({ type: "notice", kind: "retry", detail }));
  const hooks = [watcher, ...setup.hooks ?? []];
  const { agent: own, aside, end: release } = assemble(arm, {
    ...setup,
    model,
    tools: toolsFor(task, setup),
    hooks,
    emit,
  });
  const { tools } = own;
  const agent = setup.lead ? ledBy(own, setup.lead) : own;
  const conversation: Conversation = { history: [], view: [] };
  const say = (role: "system" | "user", text: string): void =>
    append(conversation, { role, content: courier.carry(text, { position: role, turn }) }, emit);

  const started = performance.now();
  let seconds = 0;
  let end: TurnEnd = { stop: "done" };
  try {
    await seed(task, setup);
    say("system", systemPrompt(arm, setup.nonce));
    for (; turn <= task.turns.length && end.stop === "done"; turn++) {
      say("user", task.turns[turn - 1]!);
      end = await runTurn(agent, conversation, signal);
      seconds = Math.round(performance.now() - started) / 1000;
    }
    if (end.stop !== "cancelled" && end.stop !== "provider_error") {
      const transcript = transcriptOf(events);
      const checks = await verify(task, {
        files: workspace.files,
        root: workspace.root,
        answers: transcript.answers,
        sandboxes,
        signal,
      });
      const ask = (messages: readonly Message[]): Promise<Reply> =>
        aside({ purpose: "probe", messages, tools, signal });
      const constraints = await probe(task, { transcript, checks, ask: setup.probes ? ask : undefined });
      return { ...end, events, checks, constraints, seconds };
    }
  } catch (error) {
    const cancelled = signal.aborted || (error instanceof TurnStopped && error.stop === "cancelled");
    end = cancelled ? { stop: "cancelled" } : { stop: "machine_error", detail: messageOf(error) };
  } finally {
    await release();
  }
  return { ...end, events, checks: [], constraints: [], seconds };
}
