/** opencode: what `opencode export ID` prints. A compaction is a part of a user's message, and then a reply that is the summary. */
import type { Usage } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/schema.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { billedOf, contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { Place } from "./log_builder.ts";

export const opencode: LogFormat = {
  recognises: ({ info, messages }) =>
    isMapping(info) && mappingsIn(messages).some(({ info, parts }) => isMapping(info) && Array.isArray(parts)),
  reader: (log) => (session) => {
    const { directory, parentID } = fieldsOf(session.info);
    log.project = stringOf(directory);
    const places = new Map<unknown, Place>();
    let request: Fields = {};
    const read = (message: Fields): void => {
      const info = fieldsOf(message.info);
      const parts = mappingsIn(message.parts);
      const text = contentOf(parts.filter(({ type, synthetic }) => type === "text" && !synthetic));
      const at = timeOf(fieldsOf(info.time).created);
      const usage = usageOf(info);
      // A fork gives its copies new ids, and keeps their times.
      const key = `opencode ${at ?? info.id} ${usage?.prompt} ${usage?.output}`;
      const logged = usage && { key, model: stringOf(info.modelID), usage, at };
      places.set(info.id, log.place);
      if (info.role === "user") {
        request = parts.find(({ type }) => type === "compaction") ?? request;
        if (text) log.user(text, { isTyped: !parentID });
      } else if (info.summary === true) {
        if (logged) log.addOtherCall("summary", logged);
        if (info.error) return;
        log.compact({ key: `compaction ${key}`, at, keptFrom: places.get(request.tail_start_id) });
        log.addSummary(text);
      } else {
        const call = log.startReply();
        if (logged) log.setUsage(call, logged);
        log.addText(call, text);
        for (const { type, tool, state } of parts) {
          if (type === "tool") log.addToolCall(call, { name: tool, input: fieldsOf(state).input });
        }
      }
    };
    log.readEach(mappingsIn(session.messages), { name: "message", read });
    return true;
  },
};

/** `input` leaves out the cache. Only some versions count reasoning in `output`, and `total` shows which. */
function usageOf({ tokens, cost }: Fields): Usage | undefined {
  const { input, output, reasoning, cache, total } = fieldsOf(tokens);
  const cached = countOf(fieldsOf(cache).read);
  const written = countOf(fieldsOf(cache).write);
  const prompt = countOf(input) + cached + written;
  const isReasoningApart = countOf(total) === prompt + countOf(output) + countOf(reasoning) ||
    countOf(reasoning) > countOf(output);
  if (prompt + countOf(output) === 0) return undefined;
  return {
    prompt,
    cached,
    written,
    output: countOf(output) + (isReasoningApart ? countOf(reasoning) : 0),
    ...billedOf(cost),
  };
}
