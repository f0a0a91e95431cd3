/** The Agent Trajectory Interchange Format, which Harbor and `report --atif` write. */
import type { Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import { hash } from "../../math/hash.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { billedOf, contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder, LoggedUsage } from "./log_builder.ts";

export const atif: LogFormat = {
  recognises: ({ schema_version: version, steps }) => String(version).startsWith("ATIF") && Array.isArray(steps),
  reader: (log) => (file) => {
    readTrajectory(file, { log, isSubagent: false });
    return true;
  },
};

function readTrajectory(file: Fields, { log, isSubagent }: { log: LogBuilder; isSubagent: boolean }): void {
  const session = `atif ${file.session_id ?? crypto.randomUUID()} ${file.trajectory_id}`;
  const defaultModel = stringOf(fieldsOf(file.agent).model_name);
  const systemPrompts = new Set<string>();
  const read = (step: Fields): void => {
    const text = contentOf(step.message);
    // Two runs can have one session id, and no times.
    const key = hash(
      session,
      JSON.stringify([step.step_id, step.timestamp, text, step.metrics, step.tool_calls, step.extra]),
    );
    const at = timeOf(step.timestamp);
    const extra = fieldsOf(step.extra);
    const logged = (metrics: Fields, model: unknown): LoggedUsage => ({
      key,
      model: stringOf(model) ?? defaultModel,
      usage: usageOf(metrics),
      at,
    });
    if (isMapping(extra.context_management)) {
      for (const [index, call] of mappingsIn(extra.model_calls).entries()) {
        log.addOtherCall("summary", { ...logged(call, call.model_name), key: `${key} ${index}` });
      }
      readBoundary(step, { log, key, at });
    } else if (step.is_copied_context) {
      if (log.isCompacting && !systemPrompts.has(text)) readCopy(step, log);
    } else if (step.source === "system") {
      systemPrompts.add(text);
    } else if (step.source === "user") {
      log.user(text, { isTyped: !isSubagent });
    } else if (step.source === "agent") {
      const call = log.startReply();
      const metrics = fieldsOf(step.metrics);
      const hasCounts = metrics.prompt_tokens !== undefined && metrics.prompt_tokens !== null;
      if (hasCounts) log.setUsage(call, logged(metrics, step.model_name));
      if (!hasCounts && step.llm_call_count !== 0) log.uncounted++;
      log.addText(call, text);
      for (const { function_name: name, arguments: input } of mappingsIn(step.tool_calls)) {
        log.addToolCall(call, { name, input });
      }
    }
  };
  log.readEach(mappingsIn(file.steps), { name: "step", read });
  for (const subagent of mappingsIn(file.subagent_trajectories)) {
    log.thread = `subagent ${crypto.randomUUID()}`;
    readTrajectory(subagent, { log, isSubagent: true });
  }
}

/** The summary is the step's observation, or else among the copied steps that follow. */
function readBoundary(step: Fields, { log, key, at }: { log: LogBuilder; key: string; at: number | undefined }): void {
  const { type, boundary } = fieldsOf(fieldsOf(step.extra).context_management);
  if (step.message === NEW_CONVERSATION) return log.restart();
  if (type !== "compaction" && boundary !== "replace") return type === "pruning" ? log.noteClearing() : undefined;
  log.compact({
    key: `compaction ${key}`,
    at,
    keptFrom: boundary === "append" ? { ...log.place, position: 0 } : undefined,
  });
  for (const { content } of mappingsIn(fieldsOf(step.observation).results)) log.addSummary(contentOf(content));
}

function readCopy({ source, message }: Fields, log: LogBuilder): void {
  const content = contentOf(message);
  if (source === "system") log.addSummary(content);
  else if (source === "user") log.addKept({ role: "user", content });
  else log.addKept({ role: "assistant", content, reasoning: "", calls: [] });
}

/** What `report --atif` says where a task starts another conversation. */
export const NEW_CONVERSATION = "A new conversation begins.";

/** `prompt_tokens` includes `cached_tokens`. */
function usageOf({ prompt_tokens, cached_tokens = null, completion_tokens, cost_usd, extra }: Fields): Usage {
  return {
    prompt: countOf(prompt_tokens),
    cached: cached_tokens === null ? null : countOf(cached_tokens),
    written: countOf(fieldsOf(extra).cache_creation_input_tokens),
    output: countOf(completion_tokens),
    ...billedOf(cost_usd),
  };
}
