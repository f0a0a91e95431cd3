import assert from "node:assert/strict";
import { stringify } from "yaml";
import { cli } from "../testing/cli.ts";
import { never } from "../testing/experiments.ts";
import { folder, readLines } from "../testing/folders.ts";
import { call } from "../testing/scripted.ts";
import { standIn } from "../testing/stand_in.ts";
import { toolsOfServer } from "./client.ts";

/** Written by hand, since the SDK's server would refuse some of these schemas. */
function serverWith(inputSchema) {
  const results = {
    "initialize": {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "a", version: "1" },
    },
    "tools/list": { tools: [{ name: "edit", inputSchema }] },
    "tools/call": { content: [{ type: "text", text: "ok" }] },
  };
  return standIn(async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method } = await request.json();
    if (id === undefined) return new Response(null, { status: 202 });
    return Response.json({ jsonrpc: "2.0", id, result: results[method] });
  });
}

async function received(schema, written) {
  await using server = serverWith(schema);
  const cleanUps = [];
  const host = { sandboxes: { options: {} }, signal: never, notice() {}, onEnd: (end) => cleanUps.push(end) };
  const [tool] = await toolsOfServer({ name: "a", url: server.url, transport: "http", headers: {}, seconds: 60 }, host);
  assert.deepEqual(await tool.run(call("edit", written), never), { ok: true, content: "ok" });
  await Promise.all(cleanUps.map((end) => end()));
  return /"arguments":(\{.*\})\},"jsonrpc"/.exec(server.requests.at(-1).text)[1];
}

const text = { type: "string" };
const textOrNull = { type: ["string", "null"] };
const union = {
  anyOf: [
    { properties: { id: text, owner: textOrNull, note: text }, required: ["id"] },
    { properties: { name: text, owner: text }, required: ["name"] },
  ],
};

Deno.test("arguments reach the server as written, less a null that the schema forbids", async () => {
  const properties = {
    plain: text,
    listed: textOrNull,
    branch: { anyOf: [text, { type: "null" }] },
    linked: { $ref: "#/$defs/Maybe" },
    openApi: { ...text, nullable: true },
    slow: { ...text, pattern: "^(a+)+$" },
  };
  const schema = { type: "object", properties, $defs: { Maybe: textOrNull } };
  for (
    const [parameters, written, expected = written] of [
      [schema, '{"listed":null,"branch":null,"linked":null,"openApi":null,"other":null}'],
      [schema, '{"plain":null,"listed":null}', '{"listed":null}'],
      [schema, `{"slow":"${"a".repeat(60)}!","listed":null}`],
      [{ ...schema, additionalProperties: false }, '{"other":null,"listed":null}', '{"listed":null}'],
      [union, '{"id":"1","owner":null}'],
      [union, '{"id":"1","owner":null,"note":null}', '{"id":"1","owner":null}'],
      [{ type: "object", required: null, properties: null }, '{"deep":{"a":null},"id":1234567890123456789}'],
      [undefined, '{"__proto__":{"a":1},"constructor":2}'],
      [schema, "", "{}"],
    ]
  ) assert.equal(await received(parameters, written), expected);
});

Deno.test("a check may name a parameter that only a branch of the schema has, and the episode replays", async () => {
  await using server = serverWith(union);
  const checks = [{ name: "edited", tool_calls: { called: { tool: "edit", with: { name: "Ann" } } } }];
  const cwd = folder({
    "t/task.yaml": stringify({ tools: [], servers: { a: { url: server.url } }, prompt: "Go.", checks }),
    "t/playbook.yaml": stringify({ turns: [{ steps: [{ edit: { name: "Ann" } }] }] }),
  });
  const { stderr } = await cli(["experiment", "--tasks", "t", "--strategies", "full", "--runs", "1", "--out", "o"], {
    cwd,
  });
  assert.equal(readLines(`${cwd}/o/episodes.jsonl`)[0].verdict, "pass", stderr);
  assert.equal((await cli(["replay", "o"], { cwd })).code, 0);
});
