/** OpenAI's remote compaction in front of the mock. The summary is the mock's usual one, and base64 stands in for encryption. */
import { Buffer } from "node:buffer";
import { mappingsIn } from "../../input/mappings.ts";
import type { Fields } from "../protocols/protocol.ts";
import type { Handler } from "../transport.ts";
import { namedEvents } from "./replies.ts";

export function withRemoteCompaction(handler: Handler): Handler {
  return async (http) => {
    const text = await http.text();
    const passOn = (body: string): ReturnType<Handler> =>
      handler(new Request(http.url, { method: http.method, headers: http.headers, ...body && { body } }));
    if (!/"type":\s*"compaction(_trigger)?"/.test(text)) return await passOn(text);

    const body: Fields = JSON.parse(text);
    const items = mappingsIn(body.input);
    const input = items.map(inPlainText);
    if (items.at(-1)?.type !== "compaction_trigger") return await passOn(JSON.stringify({ ...body, input }));
    const response = await passOn(JSON.stringify({ ...body, input, stream: false }));
    return response.ok ? encryptedReply(await response.json(), { stream: body.stream === true }) : response;
  };
}

function inPlainText(item: Fields): Fields {
  if (item.type === "compaction_trigger") return { role: "user", content: "Summarise the conversation so far." };
  if (item.type !== "compaction") return item;
  return { role: "user", content: Buffer.from(String(item.encrypted_content), "base64").toString() };
}

function encryptedReply(plain: Fields, { stream }: { stream: boolean }): Response {
  const parts = mappingsIn(plain.output).flatMap(({ content }) => mappingsIn(content));
  // The id makes two summaries with the same words differ, as encryption does.
  const summary = [...parts.map(({ text }) => text), plain.id].join("\n");
  const item = {
    type: "compaction",
    id: `cmp_${plain.id}`,
    encrypted_content: Buffer.from(summary).toString("base64"),
  };
  const response = { ...plain, output: [item] };
  if (!stream) return Response.json(response);
  return namedEvents([
    { type: "response.created", response: { ...plain, status: "in_progress", output: [], usage: null } },
    { type: "response.output_item.added", output_index: 0, item },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ]);
}
