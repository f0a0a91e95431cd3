/** opencode: what `opencode export ID` prints. A compaction is a part of a user's message, and then a reply that is the summary. */
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { contentOf, countOf, fieldsOf, stringOf, timeOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import type { LogBuilder } from "./log_builder.ts";

export const opencode: LogFormat = {
  recognises: ({ info, messages }) =>
    isMapping(info) && mappingsIn(messages).some(({ info, parts }) => isMapping(info) && Array.isArray(parts)),
  reader: (log) => ({ read: (session) => readSession(session, log) }),
};

function readSession(session: Fields, log: LogBuilder): boolean {
  const { directory, parentID } = fieldsOf(session.info);
  log.project = stringOf(directory);
  const positions = new Map<unknown, number>();
  let request: Fields = {};
  /** When results that have been read were cleared later. */
  let clearings: number[] = [];
  const read = (message: Fields): void => {
    const info = fieldsOf(message.info);
    const parts = mappingsIn(message.parts);
    const texts = parts.filter(({ type }) => type === "text");
    const at = timeOf(fieldsOf(info.time).created);
    const usage = usageIn(info);
    // A fork gives its copies new ids, and keeps their times.
    const key = `opencode ${at ?? info.id} ${JSON.stringify(info.tokens)}`;
    const logged = { key, model: stringOf(info.modelID), usage, at };
    positions.set(info.id, log.place.position);
    if (info.role === "user") {
      request = parts.find(({ type }) => type === "compaction") ?? request;
      const typed = parentID ? "" : typedText(contentOf(texts.filter(({ synthetic }) => !synthetic)));
      log.user(contentOf(texts), { typed });
    } else if (info.summary === true) {
      log.setUsage(log.startCall("summary"), logged);
      if (info.error) return;
      log.compact({ key, at, keptFrom: request.tail_start_id ? positions.get(request.tail_start_id) : undefined });
      log.addSummary(contentOf(texts));
    } else {
      const waiting = clearings.filter((time) => at === undefined || time > at);
      if (waiting.length < clearings.length) log.noteClearing();
      clearings = waiting;
      const open = log.startReply();
      log.setUsage(open, logged);
      log.addText(open, contentOf(texts));
      const reasoning = parts.filter(({ type }) => type === "reasoning");
      if (reasoning.length > 0) log.addReasoning(open, contentOf(reasoning));
      for (const { callID: id, tool: name, state } of parts.filter(({ type }) => type === "tool")) {
        const { input, output, error, time } = fieldsOf(state);
        const clearedAt = timeOf(fieldsOf(time).compacted);
        if (clearedAt !== undefined) clearings.push(clearedAt);
        log.addToolCall(open, { id, name, input });
        log.result({ id, text: contentOf(output ?? error), ok: !error });
      }
    }
  };
  log.readEach(mappingsIn(session.messages), { name: "message", read });
  return true;
}

/** `input` leaves out the cache. Only some versions count reasoning in `output`, and `total` shows which. */
function usageIn({ tokens, cost }: Fields): Fields {
  const { input, output, reasoning, cache, total } = fieldsOf(tokens);
  const { read, write } = fieldsOf(cache);
  return {
    prompt_tokens: countOf(input) + countOf(read) + countOf(write),
    completion_tokens: output,
    reasoning_tokens: reasoning,
    total_tokens: total,
    cached_tokens: read ?? 0,
    cache_write_tokens: write,
    cost,
  };
}
