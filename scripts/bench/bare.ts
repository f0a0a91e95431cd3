/** The least that an agent loop on the `openai` package can do: no trace, no grading, no report. */
import OpenAI from "openai";

const [baseURL, folder, episodes, concurrency] = Deno.args;
const client = new OpenAI({ baseURL: baseURL!, apiKey: "none" });
const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const tools = [{ type: "function" as const, function: { name: "read_file", description: "Read a file.", parameters } }];

async function episode(): Promise<void> {
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: "Read the files." }];
  while (true) {
    const call = { id: "", type: "function" as const, function: { name: "", arguments: "" } };
    let content = "";
    const body = { model: "stub", messages, tools, stream: true, stream_options: { include_usage: true } } as const;
    for await (const chunk of await client.chat.completions.create(body)) {
      const delta = chunk.choices[0]?.delta;
      content += delta?.content ?? "";
      call.id += delta?.tool_calls?.[0]?.id ?? "";
      call.function.name += delta?.tool_calls?.[0]?.function?.name ?? "";
      call.function.arguments += delta?.tool_calls?.[0]?.function?.arguments ?? "";
    }
    if (!call.id) return;
    const text = Deno.readTextFileSync(`${folder}/${JSON.parse(call.function.arguments).path}`);
    messages.push({ role: "assistant", content, tool_calls: [call] }, {
      role: "tool",
      tool_call_id: call.id,
      content: text,
    });
  }
}

let left = Number(episodes);
await Promise.all(Array.from({ length: Number(concurrency) }, async () => {
  while (left-- > 0) await episode();
}));
