/** One conversation under one arm: each cut in turn, on what the arm made of the cut before. */
import type { TurnEnd } from "../../agent/events.ts";
import { type Message, pairingFault } from "../../agent/messages.ts";
import { type Model, type Reply, type Strategy, TurnStopped } from "../../agent/seams.ts";
import { estimateTokens, TokenCounter } from "../../agent/tokens.ts";
import { type CutConversation, futureAt } from "../../compaction/cases/case.ts";
import { type CaseResult, detailsOf, shown } from "../../compaction/cases/details.ts";
import { scoreContext, type Targets } from "../../compaction/cases/scores.ts";
import type { CheckResult } from "../../grading/submission.ts";
import type { ModelSetup } from "../../models/endpoint.ts";
import { assembleAgent, type AssembledAgent } from "../../runners/assemble_agent.ts";
import { NO_REPLY, withWindow } from "../../runners/metering.ts";
import type { RunnerEvent } from "../../trajectory/events.ts";
import { endAfter, type EpisodeResult, type EpisodeSetup, systemPrompt } from "../episode.ts";
import { type CaseSettings, LOGGED_STRATEGIES } from "../plan.ts";
import { takeNextStep, toolsUsedIn } from "./next_step.ts";
import { type LoggedCut, withLoggedStrategies } from "./strategies.ts";

export interface LoadedCases {
  readonly conversation: CutConversation;
  readonly targets: readonly Targets[];
}

/** The view is made to measure this much more than the budget, so that the strategy acts at the cut. */
const OVER_BUDGET = 1.01;

/** An episode that stops early keeps the cases that it reached. */
export async function runCases(setup: EpisodeSetup, loaded: LoadedCases & CaseSettings): Promise<EpisodeResult> {
  const { recorder, context } = setup;
  const started = performance.now();
  const run = new CaseRun(setup, loaded);
  let end: TurnEnd = { stop: "done" };
  try {
    await run.all();
  } catch (error) {
    const isArmsFault = error instanceof TurnStopped && !context.signal.aborted;
    end = isArmsFault ? { stop: error.stop, detail: error.message } : endAfter(error, context.signal);
  }
  const seconds = Math.round(performance.now() - started) / 1000;
  return {
    ...end,
    checks: run.checks(),
    constraints: [],
    cases: run.results,
    trajectory: recorder.trajectory,
    seconds,
  };
}

class CaseRun {
  readonly results: CaseResult[] = [];
  readonly #history: Message[] = [];
  readonly #counter = new TokenCounter();
  /** For each instruction of `must_keep`, how it was first lost. */
  readonly #losses = new Map<string, string>();
  #cut: LoggedCut = { agent: "" };
  #hasNoSummary = false;

  constructor(readonly setup: EpisodeSetup, readonly loaded: LoadedCases & CaseSettings) {}

  async all(): Promise<void> {
    const { setup, loaded: { conversation } } = this;
    const assembled = await assembleAgent(setup.arm, {
      ...setup.context,
      workspace: setup.workspace,
      extensions: withLoggedStrategies(setup.context.extensions, () => this.#cut),
      connect: (model) => this.#connect(model),
      tools: toolsUsedIn(conversation),
      hooks: [],
      emit: (event) => this.#emit(event),
      window: null,
      counter: this.#counter,
    });
    try {
      let view: readonly Message[] = [{ role: "system", content: systemPrompt(setup.arm, setup) }];
      this.#history.push(...view);
      for (const [index, { messages, logged }] of conversation.cases.entries()) {
        for (const message of messages) this.#history.push(message);
        this.#cut = { logged, agent: conversation.agent };
        const before = [...view, ...messages];
        view = await this.#compact(before, assembled.agent.strategy);
        this.results.push(await this.#score(index, { before, view, ask: assembled.ask }));
      }
    } finally {
      await assembled.close();
    }
  }

  /** Each starts as failed. */
  checks(): CheckResult[] {
    const { cases, mustKeep } = this.loaded.conversation;
    const evidence = `${this.results.length} of ${cases.length} cuts were compacted`;
    const isWhole = this.results.length === cases.length;
    return [
      { name: "compacts", passed: isWhole, evidence },
      ...mustKeep.map((text) => ({
        name: `keeps: ${shown(text)}`,
        passed: isWhole && !this.#losses.has(text),
        evidence: this.#losses.get(text) ?? (isWhole ? "it is in the context after each cut" : evidence),
      })),
    ];
  }

  async #compact(view: readonly Message[], strategy: Strategy): Promise<readonly Message[]> {
    const size = estimateTokens(view);
    this.#counter.correct(size, Math.max(size, (this.setup.arm.context_budget ?? 0) * OVER_BUDGET + 1));
    this.#hasNoSummary = false;
    const rewrite = await strategy({ history: this.#history, view }, this.setup.context.signal);
    // To go on with the whole conversation would give the arm a perfect score for its failure.
    // With no model, `pinned` only goes without its last resort.
    const needsSummary = this.loaded.has_model || this.setup.arm.strategy !== "pinned";
    if (this.#hasNoSummary && !rewrite && needsSummary) {
      const cause = this.loaded.has_model ? "The model gave no usable summary" : "It needs a model. Add --backend";
      throw new TurnStopped("strategy_error", cause);
    }
    const fault = rewrite && pairingFault(rewrite.view);
    if (fault) throw new TurnStopped("strategy_error", `Cannot send the view: ${fault}`);
    if (!rewrite) this.#emit({ type: "notice", kind: "kept_whole", detail: `${size} tokens` });
    return rewrite?.view ?? view;
  }

  async #score(
    index: number,
    { before, view, ask }: Record<"before" | "view", readonly Message[]> & Pick<AssembledAgent, "ask">,
  ): Promise<CaseResult> {
    const { conversation, next_step } = this.loaded;
    const targets = this.loaded.targets[index]!;
    const isSummaryHidden = LOGGED_STRATEGIES.includes(this.setup.arm.strategy) && this.#cut.logged!.isSummaryHidden;
    const context = view.filter(({ role }) => role !== "system");
    const scored = scoreContext({ messages: context, isSummaryHidden }, { ...targets, before: before.slice(1) });
    for (const [place, { text }] of targets.required.entries()) {
      const fate = scored.requiredFates[place]!;
      if (fate === "word_for_word" || fate === "in_part" || this.#losses.has(text)) continue;
      this.#losses.set(text, `it is ${fate} after cut ${index + 1}`);
    }
    const result = { score: scored.score, details: detailsOf(scored, { said: targets.said, context }) };
    // A summary that cannot be read cannot be sent to our model either.
    if (!next_step || isSummaryHidden) return result;
    const step = await takeNextStep(view, { history: this.#history, future: futureAt(conversation, index), ask });
    if (!step) return result;
    const { tested, broken, action } = step;
    return {
      score: { ...result.score, next_step: { tested, broken: broken.length } },
      details: {
        ...result.details,
        next_step: { action: shown(action, 2000), broken: broken.map((text) => shown(text)) },
      },
    };
  }

  /** With no model, a request gets an empty reply, which a strategy takes for a summary that failed. */
  #connect(model: ModelSetup): Model {
    const { window, connect } = this.setup;
    if (!this.loaded.has_model) return (): Promise<Reply> => Promise.resolve(NO_REPLY);
    return window ? withWindow(connect(model), { counter: new TokenCounter(), window }) : connect(model);
  }

  #emit(event: RunnerEvent): void {
    const kind = event.type === "notice" ? event.kind : undefined;
    this.#hasNoSummary ||= kind === "compaction_failed";
    const isAboutModel = event.type === "call" || kind === "summary_refused" || kind === "compaction_failed";
    if (!this.loaded.has_model && isAboutModel) {
      if (event.type === "call") this.setup.recorder.add({ type: "notice", kind: "no_model", detail: "" });
    } else if (kind !== "over_budget" && kind !== "compaction_failed") this.setup.recorder.add(event);
  }
}
