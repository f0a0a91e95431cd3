/** A trace in the Agent Trajectory Interchange Format, v1.8. */
import { argumentsOf, type Message } from "../agent/messages.ts";
import { chargeFor, modelsAsServed, type Spending } from "../analysis/cost.ts";
import type { Plan } from "../experiment/plan.ts";
import { episodeId } from "../experiment/scheduler.ts";
import type { ModelId } from "../models/endpoint.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { summaryCallsByStep } from "../trajectory/compactions.ts";
import { NEW_CONVERSATION } from "../trajectory/sources/atif.ts";
import { stepsOf } from "../trajectory/steps.ts";
import { type Call, type Hash, messageAt, type Trajectory } from "../trajectory/trajectory.ts";
import { timelineOf } from "./timeline.ts";

interface AtifStep {
  readonly source: "system" | "user" | "agent";
  readonly message: string;
  observation?: { results: { source_call_id?: string; content: string }[] };
  readonly [field: string]: unknown;
}

export function toAtif(plan: Plan, { record, trajectory }: { record: EpisodeRecord; trajectory: Trajectory }): unknown {
  const { task, arm, run, verdict, stop, checks, constraints, simulated } = record;
  const models = modelsAsServed(plan.models, record.charges);
  const nameOf = (id: ModelId): string => models[id]!.model;
  const steps = atifSteps(trajectory, nameOf);
  const inSteps = new Set(stepsOf(trajectory).filter(({ rewrite }) => rewrite).map(({ call }) => call));
  const summaries = new Set(
    [...summaryCallsByStep(trajectory)].flatMap(([step, calls]) => inSteps.has(step) ? calls : []),
  );
  // A reply that the loop could not use is in no message.
  const isOther = (call: Call): boolean =>
    call.reply !== null && !call.output && !summaries.has(call) && chargeFor(call, trajectory).kind !== "measurement";
  const model_calls = trajectory.calls.filter(isOther).map((call) => callMetrics(call, { trajectory, nameOf }));
  const prices = Object.fromEntries(Object.values(models).map(({ model, prices }) => [model, prices]));
  return {
    schema_version: "ATIF-v1.8",
    session_id: `${plan.created}/${episodeId(record)}`,
    agent: {
      name: "harnesslab",
      version: plan.harnesslab,
      model_name: nameOf(plan.arms.find(({ name }) => name === arm)!.model),
    },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: { ...metricsOf(record, "total_"), total_steps: steps.length },
    notes:
      "The totals include calls that are no steps. A summary's are under extra.model_calls of its rewrite, and all others under that of the file.",
    extra: { task, arm, run, verdict, stop, checks, constraints, simulated, prices, model_calls },
  };
}

function atifSteps(trajectory: Trajectory, nameOf: (model: ModelId) => string): AtifStep[] {
  const steps: AtifStep[] = [];
  const add = (hash: Hash, fields: Record<string, unknown> = {}): void => {
    const message = messageAt(trajectory, hash);
    if (message.role !== "tool") {
      steps.push({ ...stepOf(message), ...fields });
      return;
    }
    const { results } = steps.at(-1)!.observation ??= { results: [] };
    results.push({ source_call_id: message.callId, content: message.content });
  };
  const summaryCalls = summaryCallsByStep(trajectory);
  for (const entry of timelineOf(trajectory, stepsOf(trajectory))) {
    if (entry.type === "message") {
      const call = entry.step?.call;
      const { model_name, ...metrics } = call?.reply ? callMetrics(call, { trajectory, nameOf }) : { model_name: "" };
      add(entry.hash, call?.reply ? { model_name, metrics, llm_call_count: 1 } : {});
    }
    if (entry.type === "conversation") {
      const extra = { context_management: { type: "pruning", boundary: "replace" } };
      steps.push({ source: "system", message: NEW_CONVERSATION, extra });
    }
    if (entry.type !== "step" || !entry.step.rewrite) continue;
    // After a "replace", readers know only the steps that follow, so the new input is repeated as copied context.
    const { cause, isCompaction, after } = entry.step.rewrite;
    const modelCalls = (summaryCalls.get(entry.step.call) ?? []).map((call) =>
      callMetrics(call, { trajectory, nameOf })
    );
    const type = cause === "clear" ? "pruning" : "compaction";
    steps.push({
      source: "system",
      message: `The context was rewritten (${cause}). The copied steps that follow are the new context.`,
      extra: {
        context_management: { type: isCompaction ? type : "injection", boundary: "replace" },
        cause,
        model_calls: modelCalls,
      },
    });
    for (const hash of after) add(hash, { is_copied_context: true });
  }
  return steps;
}

function callMetrics(
  call: Call,
  { trajectory, nameOf }: { trajectory: Trajectory; nameOf(model: ModelId): string },
): Record<string, unknown> & { model_name: string } {
  const { extra, ...metrics } = metricsOf(chargeFor(call, trajectory));
  const own = { ...extra as object, estimated_prompt_tokens: call.estimatedTokens };
  return { model_name: nameOf(call.model), ...metrics, extra: own };
}

/** ATIF leaves out what is unknown. */
function metricsOf({ usage, cost_usd }: Spending, prefix = ""): Record<string, unknown> {
  const all = { prompt_tokens: usage.prompt, completion_tokens: usage.output, cached_tokens: usage.cached, cost_usd };
  const forAnHour = usage.written_1h && { cache_creation: { ephemeral_1h_input_tokens: usage.written_1h } };
  const known = Object.entries(all).filter(([, value]) => value !== null);
  return {
    ...Object.fromEntries(known.map(([key, value]) => [prefix + key, value])),
    ...usage.written && { extra: { cache_creation_input_tokens: usage.written, ...forAnHour } },
  };
}

function stepOf(message: Exclude<Message, { role: "tool" }>): AtifStep {
  if (message.role !== "assistant") {
    const kind = "kind" in message ? message.kind : undefined;
    return { source: kind ? "system" : message.role, message: message.content, ...kind && { extra: { kind } } };
  }
  const calls = message.calls.map((call) => ({
    tool_call_id: call.id,
    function_name: call.name,
    arguments: argumentsOf(call) ?? {},
    ...!argumentsOf(call) && { extra: { unparsed_arguments: call.arguments } },
  }));
  return {
    source: "agent",
    message: message.content,
    ...message.reasoning && { reasoning_content: message.reasoning },
    ...calls.length > 0 && { tool_calls: calls },
  };
}
