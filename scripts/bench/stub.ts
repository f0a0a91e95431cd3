/** A model with no latency. It asks for one file a step, and answers once it has had `steps` of them. */
export interface Stub extends AsyncDisposable {
  readonly url: string;
  /** The requests since the last call. */
  take(): number;
}

export const ANSWER = "finished";

export function stub(steps: number): Stub {
  let requests = 0;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text();
    requests++;
    const step = text.match(/"role": ?"tool"/g)?.length ?? 0;
    const read = { name: "read_file", arguments: JSON.stringify({ path: `${step}.txt` }) };
    const message = step < steps
      ? {
        role: "assistant",
        content: "",
        tool_calls: [{ index: 0, id: `call_${step}`, type: "function", function: read }],
      }
      : { role: "assistant", content: ANSWER };
    const prompt_tokens = Math.ceil(text.length / 4);
    const usage = { prompt_tokens, completion_tokens: 10, total_tokens: prompt_tokens + 10 };
    const about = { id: "1", created: 0, model: "stub" };
    const finish_reason = step < steps ? "tool_calls" : "stop";
    if (!/"stream": ?true/.test(text)) {
      return Response.json({
        ...about,
        object: "chat.completion",
        choices: [{ index: 0, message, finish_reason }],
        usage,
      });
    }
    const chunks = [
      { choices: [{ index: 0, delta: message }] },
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage },
    ].map((chunk) => `data: ${JSON.stringify({ ...about, object: "chat.completion.chunk", ...chunk })}\n\n`);
    return new Response(`${chunks.join("")}data: [DONE]\n\n`, { headers: { "content-type": "text/event-stream" } });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/v1`,
    take: () => [requests, requests = 0][0]!,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
