/** A trace in the Agent Trajectory Interchange Format, v1.8. */
import { argumentsOf, type Message } from "../agent/messages.ts";
import type { Usage } from "../agent/seams.ts";
import type { Plan } from "../experiment/plan.ts";
import { modelName } from "../models/endpoint.ts";
import { costOf } from "../models/prices.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { episodeId } from "../results/store.ts";
import type { TraceEvent } from "../trajectory/trace.ts";

interface AtifStep {
  readonly source: "system" | "user" | "agent";
  readonly message: string;
  observation?: { results: { source_call_id?: string; content: string }[] };
  readonly [field: string]: unknown;
}

export function toAtif(
  plan: Plan,
  { record, events }: { record: EpisodeRecord; events: readonly TraceEvent[] },
): unknown {
  // ATIF leaves out what is unknown.
  const metricsOf = (usage: Usage, prefix = ""): Record<string, unknown> => {
    const all = {
      prompt_tokens: usage.prompt,
      completion_tokens: usage.output,
      cached_tokens: usage.cached,
      cost_usd: costOf(usage, plan.prices),
    };
    const known = Object.entries(all).filter(([, value]) => value !== null).map((
      [key, value],
    ) => [prefix + key, value]);
    return {
      ...Object.fromEntries(known),
      ...usage.written && { extra: { cache_creation_input_tokens: usage.written } },
    };
  };
  const steps: AtifStep[] = [];
  const add = (message: Message, fields: Record<string, unknown> = {}): void => {
    if (message.role !== "tool") steps.push({ ...stepOf(message), ...fields });
    else {(steps.at(-1)!.observation ??= { results: [] }).results.push({
        source_call_id: message.callId,
        content: message.content,
      });}
  };
  let calls: Usage[] = [];
  for (const event of events) {
    if (event.type === "call" && ["agent", "summary"].includes(event.purpose)) calls.push(event.reply.usage);
    if (event.type === "request") calls = [];
    if (event.type === "message") {
      const usage = event.message.role === "assistant" ? calls.pop() : undefined;
      add(event.message, usage && { metrics: metricsOf(usage), llm_call_count: 1 });
    }
    if (event.type === "conversation") {
      const extra = { context_management: { type: "pruning", boundary: "replace" } };
      steps.push({ source: "system", message: "A new conversation begins.", extra });
    }
    if (event.type !== "rewrite") continue;
    // After a "replace", readers know only the steps that follow, so the new view is repeated as copied context.
    steps.push({
      source: "system",
      message: `The context was rewritten (${event.cause}). The copied steps that follow are the new context.`,
      extra: {
        context_management: { type: event.cause === "clear" ? "pruning" : "compaction", boundary: "replace" },
        model_calls: calls.map((usage) => metricsOf(usage)),
      },
    });
    for (const message of event.view) add(message, { is_copied_context: true });
  }
  const { task, arm, run, verdict, stop, checks, constraints, simulated } = record;
  return {
    schema_version: "ATIF-v1.8",
    session_id: `${plan.created}/${episodeId(record)}`,
    agent: { name: "harnesslab", version: plan.harnesslab, model_name: modelName(plan, record.served_by) },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: { ...metricsOf(record.usage, "total_"), total_steps: steps.length },
    notes:
      "The totals include the calls of variants, and the strategy's, which are under extra.model_calls of each rewrite.",
    extra: { task, arm, run, verdict, stop, checks, constraints, simulated },
  };
}

function stepOf(message: Exclude<Message, { role: "tool" }>): AtifStep {
  if (message.role !== "assistant") {
    return { source: "kind" in message ? "system" : message.role, message: message.content };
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
