/** mini-swe-agent: one *.traj.json for each task. Each reply holds the provider's own response. It never compacts. */
import type { Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { billedOf, contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";

export const miniSweAgent: LogFormat = {
  recognises: ({ trajectory_format: format, info, messages }) =>
    Array.isArray(messages) && (String(format).startsWith("mini-swe-agent") || "model_stats" in fieldsOf(info)),
  reader: (log) => ({ messages, info }) => {
    const configured = stringOf(fieldsOf(fieldsOf(fieldsOf(info).config).model).model_name);
    let isFirst = true;
    const read = (message: Fields): void => {
      const extra = fieldsOf(message.extra);
      // On the Responses protocol, the message is the response itself.
      const response = isMapping(message.usage) ? message : fieldsOf(extra.response);
      if (message.role === "user" && isFirst) log.user(contentOf(message.content));
      isFirst &&= message.role !== "user";
      if (message.role !== "assistant" && !isMapping(response.usage)) return;
      const call = log.startReply();
      log.addText(call, contentOf(message.content));
      for (const input of mappingsIn(extra.actions)) log.addToolCall(call, { name: "bash", input });
      if (!isMapping(response.usage)) {
        log.uncounted++;
        return;
      }
      const usage = { ...usageOf(response.usage), ...billedOf(extra.cost) };
      const key = `mini ${response.id ?? crypto.randomUUID()} ${extra.timestamp} ${usage.prompt}`;
      log.setUsage(call, {
        key,
        model: stringOf(response.model) ?? configured,
        usage,
        at: timeOf(extra.timestamp ?? response.created),
      });
    };
    log.readEach(mappingsIn(messages), { name: "message", read });
    return true;
  },
};

/** The prompt includes the cache. */
function usageOf(usage: Fields): Usage {
  const details = fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const cached = details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cache_read_input_tokens ?? null;
  return {
    prompt: countOf(usage.prompt_tokens ?? usage.input_tokens),
    cached: cached === null ? null : countOf(cached),
    written: countOf(usage.cache_creation_input_tokens),
    output: countOf(usage.completion_tokens ?? usage.output_tokens),
  };
}
