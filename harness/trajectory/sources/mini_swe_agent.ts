/** mini-swe-agent: one *.traj.json for each task. Each reply holds the provider's own response. It never compacts. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { contentOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder } from "./log_builder.ts";

export const miniSweAgent: LogFormat = {
  recognises: ({ trajectory_format: format, info, messages }) =>
    Array.isArray(messages) && (String(format).startsWith("mini-swe-agent") || "model_stats" in fieldsOf(info)),
  reader: (log) => ({
    read({ messages, info }) {
      const model = stringOf(fieldsOf(fieldsOf(fieldsOf(info).config).model).model_name);
      log.readEach(mappingsIn(messages), { name: "message", read: (message) => readMessage(message, { log, model }) });
      return true;
    },
  }),
};

function readMessage(message: Fields, { log, model }: { log: LogBuilder; model: string | undefined }): void {
  const extra = fieldsOf(message.extra);
  const text = contentOf(message.content ?? message.output);
  // On the Responses protocol, the message is the response itself.
  const response = isMapping(message.usage) ? message : fieldsOf(extra.response);
  const resultOf = message.tool_call_id ?? message.call_id;
  if (resultOf) return log.result({ id: resultOf, text });
  if (message.role === "system") return void log.add({ role: "system", content: text });
  if (message.role === "user") return log.trajectory.turns.length === 0 ? log.user(text) : log.note(text);
  if (message.role !== "assistant" && !isMapping(response.usage)) return;
  const open = log.startReply();
  log.addText(open, text);
  for (const { command, tool_call_id: id } of mappingsIn(extra.actions)) {
    log.addToolCall(open, { id, name: "bash", input: { command } });
  }
  if (!isMapping(response.usage)) return void log.uncounted++;
  log.setUsage(open, {
    key: response.id ? `mini ${response.id} ${extra.timestamp} ${JSON.stringify(response.usage)}` : undefined,
    model: stringOf(response.model) ?? model,
    usage: { ...response.usage, cost: extra.cost },
    at: timeOf(extra.timestamp ?? response.created),
  });
}
