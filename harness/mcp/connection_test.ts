import assert from "node:assert/strict";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { stringify } from "yaml";
import { withRunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { serversOf, serversSchema } from "../task/servers.ts";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { call } from "../testing/scripted.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { taskOf } from "../testing/tasks.ts";
import { toolsOfServer } from "./client.ts";

const passed = { TOKEN: "QQ7Z-QQ8Z-QQ9Z-QQ1Z-QQ2Z" };
const serverOf = (spec) => serversOf(serversSchema.parse({ a: spec }), { passed, folder: ".", place: "here" })[0];

/** What the server's first tool answers, or why there is no answer. */
function answerOf(spec) {
  return withRunContext({ root: `${folder()}/stage`, signal: never, passed }, async ({ sandboxes }) => {
    const cleanUps = [];
    const workspace = new Workspace(folder(), new Map());
    const host = { sandboxes, workspace, signal: never, notice() {}, onEnd: (end) => cleanUps.push(end) };
    try {
      const [tool] = await toolsOfServer(serverOf(spec), host);
      return (await tool.run(call(tool.name), never)).content;
    } catch (error) {
      return error.message;
    } finally {
      await Promise.all(cleanUps.map((end) => end()));
    }
  });
}

Deno.test("a server's entry may be spelt as other clients spell it", () => {
  const url = "http://127.0.0.1:1/mcp";
  const headers = { key: "${TOKEN}" };
  for (
    const spec of [
      ...["http", "streamable-http", "streamableHttp", "remote"].map((type) => ({ type, url, headers })),
      { transport: "streamable_http", url, http_headers: headers },
      { serverUrl: url, headers: { key: "${env:TOKEN}" } },
      { httpUrl: url, headers },
    ]
  ) assert.deepEqual(serverOf(spec), serverOf({ url, headers }));
  assert.equal(serverOf({ type: "sse", url }).transport, "sse");
  assert.equal(serverOf({ transport: "stdio", command: "run" }).command, "run");
  const { command, environment } = serverOf({ type: "local", command: ["run", "a b"], environment: { A: "1" } });
  assert.deepEqual([command, environment.env], ["'run' 'a b'", { A: "1" }]);
  for (
    const [spec, message] of [
      [{ type: "ws", url }, /servers.a.type: must be one of: http, sse/],
      [{ type: "sse", transport: "http", url }, /a type and a transport that differ/],
      [{ type: "http" }, /servers.a.url: is missing/],
    ]
  ) {
    const text = stringify({ prompt: "Go.", checks: [{ name: "said", answer: "Done" }], servers: { a: spec } });
    assert.throws(() => taskOf({ "task.yaml": text }), message);
  }
});

Deno.test("a server that speaks only the newest revision connects over HTTP", async () => {
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "new", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: [{ name: "hi", inputSchema: { type: "object" } }] }));
    server.setRequestHandler("tools/call", () => ({ content: [{ type: "text", text: "Hello" }] }));
    return server;
  }, { legacy: "reject" });
  await using server = standIn((request) => handler.fetch(request));
  assert.equal(await answerOf({ type: "http", url: server.url }), "Hello");
  assert.ok(server.requests.some(({ body }) => body.method === "server/discover"));
});

const NEWEST_ONLY = `while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\\("[^"]*"\\|[0-9]*\\).*/\\1/p')
  case "$line" in
    *'"initialize"'*) reply='"error":{"code":-32601,"message":"Method not found"}';;
    *server/discover*) reply='"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}';;
    *tools/list*) reply='"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private","tools":[{"name":"hi","inputSchema":{"type":"object"}}]}';;
    *tools/call*) reply='"result":{"resultType":"complete","content":[{"type":"text","text":"Hello"}]}';;
    *) continue;;
  esac
  echo '{"jsonrpc":"2.0","id":'$id','$reply'}'
done`;

Deno.test(
  "bubblewrap: a server that speaks only the newest revision connects over stdio",
  { ignore: noBubblewrap() },
  async () => {
    assert.equal(await answerOf({ command: NEWEST_ONLY }), "Hello");
  },
);

Deno.test("a server that refuses both ways of connecting is reported in its own words", async () => {
  await using server = standIn(() => refusal(401, "The token has expired"));
  assert.match(await answerOf({ url: server.url }), /did not start: .*The token has expired/);
});

Deno.test(
  "bubblewrap: no part of a key shows, wherever a server's stderr is cut",
  { ignore: noBubblewrap() },
  async () => {
    const dots = (count) => `head -c ${count} /dev/zero | tr '\\0' .`;
    const key = 'printf %s "$TOKEN"';
    for (
      const [field, parts] of [
        ["command", [key, dots(390)]],
        ["command", ["printf 'error: '", dots(380), key, "echo", dots(900)]],
        ["command", [dots(2970), "printf '\\nerror: '", key, dots(9000)]],
        ["setup", [key, dots(490)]],
      ]
    ) {
      const script = `{ ${parts.join("; ")}; } >&2; exit 1`;
      const message = await answerOf({ command: "true", [field]: script, env: { TOKEN: "${TOKEN}" } });
      assert.match(message, /\[key\]/);
      assert.doesNotMatch(message, /QQ|\dZ/);
    }
  },
);

Deno.test("no part of a key shows when an HTTP server quotes it in a long or broken reply", async () => {
  for (
    const respond of [
      () => new Response(`${passed.TOKEN} is wrong`, { headers: { "content-type": "application/json" } }),
      () => new Response(`error sending request: ${".".repeat(190)}${passed.TOKEN}`, { status: 502 }),
    ]
  ) {
    await using server = standIn(respond);
    const message = await answerOf({ url: server.url });
    assert.match(message, /did not start/);
    assert.doesNotMatch(message, /QQ|\dZ/);
  }
});
