import type { AgentEvent, TurnEnd } from "../agent/events.ts";
import { append, runTurn } from "../agent/loop.ts";
import { type Conversation, type Hook, type Model, TurnStopped } from "../agent/seams.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { TokenCounter } from "../agent/tokens.ts";
import { type ConstraintResult, probe } from "../analysis/probes.ts";
import type { Extensions } from "../context/extensions.ts";
import type { CheckResult, ToolRun } from "../grading/submission.ts";
import { transcriptOf } from "../grading/transcript.ts";
import { verify } from "../grading/verifier.ts";
import { messageOf } from "../input/errors.ts";
import { withReplayedPrefix } from "../results/journal.ts";
import { assemble, type Assembly } from "../runners/assemble.ts";
import { metered, withNonce } from "../runners/metering.ts";
import { recorded, seed, toolsFor } from "../runners/toolbox.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { RuleInjector } from "../task/rule_injector.ts";
import type { Task } from "../task/task.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";
import type { TraceEvent } from "../trajectory/trace.ts";
import type { Arm } from "./arms.ts";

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
  readonly wiki?: string | undefined;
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

/** A task's own prompt takes the place of the coding agent's, and follows any other. */
export function systemPrompt(arm: Arm, { task, nonce, user }: { task: Task; nonce: string; user?: string }): string {
  const own = task.systemPrompt && arm.system_prompt === SYSTEM_PROMPT ? "" : arm.system_prompt;
  return `[${nonce}]\n${
    [own, task.systemPrompt, user && `You are talking with ${user}.`].filter(Boolean).join("\n\n")
  }`;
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
  const injector = new RuleInjector(task.constraints, {
    withheld: arm.rules === "withheld",
    onDelivery: (id) => emit({ type: "rule", id }),
  });
  const frozen = task.constraints.flatMap(({ obeyed }) => "unchanged" in obeyed ? obeyed.unchanged : []);
  workspace.watched = frozen.map((glob) => glob.replace(/^\.\//, "").split(/[^\w./-]/)[0]!);
  let turn = 1;
  const watcher: Hook = {
    afterTool(result) {
      const changes = workspace.takeChanges();
      const changed = new Set(changes.map(({ path }) => path));
      const touches = workspace.takeTouches().filter(({ path }) => !changed.has(path));
      if (changes.length > 0 || touches.length > 0) {
        emit({ type: "files", changes, ...touches.length > 0 && { touches } });
      }
      return { ...result, content: injector.inject(result.content, { position: "tool", turn }) };
    },
  };
  const model = setup.connect((detail) => emit({ type: "notice", kind: "retry", detail }));
  const runs: ToolRun[] = [];
  const user = (): string => task.speakers?.[turn - 1]?.user ?? "";
  let seconds = 0;
  let end: TurnEnd = { stop: "done" };
  let assembly: Assembly | undefined;
  try {
    await seed(task, setup);
    assembly = await assemble(arm, {
      ...{ ...setup, model, emit, user, servers: task.servers, graph: task.graph },
      tools: toolsFor(task, setup),
      hooks: [watcher, ...setup.hooks ?? []],
      watch: (tool) => recorded(tool, (run) => runs.push(Object.assign(run, { turn }))),
    });
    const { agent: own, aside } = assembly;
    const agent = setup.lead ? withReplayedPrefix(own, setup.lead) : own;
    const started = performance.now();
    let conversation: Conversation | undefined;
    let rules: string | undefined;
    for (; turn <= task.turns.length && end.stop === "done"; turn++) {
      if (!conversation || task.speakers?.[turn - 1]?.opens) {
        if (conversation) emit({ type: "conversation" });
        conversation = { history: [], view: [] };
        rules ??= injector.inject("", { position: "system", turn });
        const content = systemPrompt(arm, { task, nonce: setup.nonce, user: user() }) + rules;
        append(conversation, { role: "system", content }, emit);
      }
      append(
        conversation,
        { role: "user", content: injector.inject(task.turns[turn - 1]!, { position: "user", turn }) },
        emit,
      );
      end = await runTurn(agent, conversation, signal);
      seconds = Math.round(performance.now() - started) / 1000;
    }
    // No server may still be running when the work is graded.
    await assembly.end();
    if (end.stop !== "cancelled" && end.stop !== "provider_error") {
      const transcript = transcriptOf(events);
      const judging = withNonce(metered(model, { counter: new TokenCounter(), emit }), setup.nonce);
      const checks = await verify(task, {
        ...{
          files: workspace.entries,
          overLimit: workspace.overLimit,
          folder: () => workspace.folder(),
          answers: transcript.answers,
          runs,
          sandboxes,
          signal,
        },
        judge: (request) => judging({ ...request, purpose: "judge" }),
      });
      const constraints = await probe(task, { transcript, checks, ask: setup.probes ? aside : undefined });
      return { ...end, events, checks, constraints, seconds };
    }
  } catch (error) {
    const stop = signal.aborted ? "cancelled" : error instanceof TurnStopped ? error.stop : undefined;
    // A judge that cannot be reached is the provider's failure, whatever the cause.
    const cause = stop ? "provider_error" : "machine_error";
    end = stop === "cancelled" ? { stop } : { stop: cause, detail: messageOf(error) };
  } finally {
    await assembly?.end();
  }
  return { ...end, events, checks: [], constraints: [], seconds };
}
