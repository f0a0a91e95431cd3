import assert from "node:assert/strict";
import { join } from "node:path";
import { stringify } from "yaml";
import { traceOf } from "../results/read.ts";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder, readLines } from "../testing/folders.ts";
import { noBubblewrap, noPodman, testImage } from "../testing/sandboxes.ts";
import { standIn } from "../testing/stand_in.ts";
import { taskOf } from "../testing/tasks.ts";

const PACKAGES = ["everything", "filesystem"].map((name) => `npm:@modelcontextprotocol/server-${name}@2026.8.31`);
const entry = (root, name) => `${root}/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`;

let installed;
function reference() {
  if (installed) return installed;
  const cwd = folder({ "package.json": "{}" });
  const { success, stderr } = new Deno.Command(Deno.execPath(), { args: ["add", "-q", ...PACKAGES], cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return installed = cwd;
}

function onStdio(name, args) {
  const mounts = [{ from: reference(), to: "/servers" }, { from: Deno.execPath(), to: "/deno" }];
  return {
    command: `cd /servers && /deno run -qA --no-lock ${entry(".", name)} ${args}`,
    mounts,
  };
}

function files(servers, steps, checks = [{ name: "said", answer: "Done" }]) {
  return {
    "task.yaml": stringify({ tools: [], servers, prompt: "Go.", checks }),
    "playbook.yaml": stringify({ turns: [{ steps }] }),
  };
}

async function run(servers, steps, { checks, more, config } = {}) {
  const task = taskOf({ ...files(servers, steps, checks), ...more });
  const results = await experiment([task], { strategies: ["full"], runs: 1, ...config });
  const [record] = results.records;
  const seen = traceOf(record, results).flatMap(({ message }) => message?.role === "tool" ? [message] : []);
  return { record, seen, summary: results.summary };
}

async function exercise(server) {
  const steps = [
    { echo: { message: "héllo 世界" } },
    { "get-sum": { a: 2, b: 40 } },
    { "get-sum": { a: "two" } },
    { "get-tiny-image": {} },
    { "get-structured-content": { location: "Chicago" } },
    { "trigger-long-running-operation": { duration: 600, steps: 1 } },
    { echo: { message: "still here" } },
  ];
  const { record, seen } = await run({ everything: { ...server, timeout: 12 } }, steps);
  assert.deepEqual([record.detail, record.verdict], [undefined, "pass"]);
  assert.deepEqual(seen.map(({ ok }) => ok), [true, true, false, true, true, false, true]);
  const expected = [
    /héllo 世界/,
    /42/,
    /^Error.*valid/s,
    /\[image\/png: not shown\]/,
    /temperature/,
    /within 12 s/,
    /still here/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(seen[index].content, pattern);
}

async function overHttp(mode, path, transport) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  listener.close();
  // Left alone, it would listen on every interface.
  const script = `import http from "node:http"; const { listen } = http.Server.prototype;
    http.Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done); };
    await import("${entry(".", "everything")}");`;
  Deno.writeTextFileSync(join(reference(), `${mode}.mjs`), script);
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-qA", `${mode}.mjs`, mode],
    cwd: reference(),
    env: { PORT: `${port}` },
    stdout: "null",
    stderr: "null",
  }).spawn();
  try {
    for (let tries = 0; tries < 300; tries++) {
      if (await Deno.connect({ hostname: "127.0.0.1", port }).then((socket) => (socket.close(), true), () => false)) {
        break;
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    await exercise({ url: `http://127.0.0.1:${port}${path}`, transport });
  } finally {
    child.kill("SIGKILL");
    await child.status;
  }
}

Deno.test("server-everything works over Streamable HTTP and SSE, and a call that hangs is an observation", async () => {
  await Promise.all([overHttp("streamableHttp", "/mcp", "http"), overHttp("sse", "/sse", "sse")]);
});

Deno.test("server-everything works over stdio, in bubblewrap", { ignore: noBubblewrap() }, async () => {
  await exercise(onStdio("everything", "stdio"));
});

Deno.test(
  "server-filesystem changes the workspace, in bubblewrap, and sees no more",
  { ignore: noBubblewrap() },
  async () => {
    const secret = join(folder({ "secret.txt": "hidden" }), "secret.txt");
    const steps = [
      { read_text_file: { path: "/workspace/in.txt" } },
      { write_file: { path: "/workspace/out.txt", content: "written" } },
      { read_text_file: { path: secret } },
    ];
    const { record, seen } = await run({ files: onStdio("filesystem", "/") }, steps, {
      checks: [{ name: "out", file: "out.txt", equals: "written" }],
      more: { "workspace/in.txt": "given" },
    });
    assert.equal(record.verdict, "pass");
    assert.deepEqual([seen[0].content, seen[2].ok], ["given", false]);
  },
);

/** A server in shell, with a greeting on stdout, that dies at its first call. */
const DYING = `echo Welcome
while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\\([0-9]*\\).*/\\1/p')
  case "$line" in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"a","version":"1"}}';;
    *tools/list*) result='{"tools":[{"name":"a.b","inputSchema":{"type":"object"}},{"name":"get_today","inputSchema":{"type":"object"}}]}';;
    *tools/call*) echo out of cheese >&2; exit 3;;
    *) continue;;
  esac
  echo '{"jsonrpc":"2.0","id":'$id',"result":'$result'}'
done`;

for (
  const [name, ignore, image] of [["bubblewrap", noBubblewrap(), () => ({})], [
    "Podman",
    noPodman(),
    () => ({ image: testImage() }),
  ]]
) {
  Deno.test(`a server that dies in ${name} gives observations, and the report warns of it`, { ignore }, async () => {
    const { record, seen, summary } = await run({ core: null, frail: { command: DYING, ...image() } }, [
      { a_b: {} },
      { frail_get_today: {} },
      { get_today: {} },
    ]);
    assert.deepEqual([record.stop, seen.map(({ ok }) => ok)], ["done", [false, false, true]]);
    assert.match(seen[0].content, /frail failed: it ended \(.*out of cheese\)/);
    assert.match(summary.warnings.join(), /an MCP server died/);
  });
}

Deno.test("a server that never starts is an error, in bubblewrap", { ignore: noBubblewrap() }, async () => {
  for (const [command, why] of [["sleep 600", /no answer within 1 s/], ["no-such-program", /not found/]]) {
    const { record } = await run({ mute: { command, timeout: command === "sleep 600" ? 1 : 30 } }, []);
    assert.equal(record.verdict, "error");
    assert.match(record.detail, why);
  }
});

Deno.test("a silent HTTP server is refused before any episode", async () => {
  await using server = standIn(() =>
    new Response(new ReadableStream(), { headers: { "content-type": "text/event-stream" } })
  );
  for (const transport of ["http", "sse"]) {
    const servers = {
      quiet: { url: server.url, transport, timeout: 1, headers: { authorization: "Bearer ${TOKEN}" } },
    };
    const cwd = folder({
      "config.yaml": stringify({ tasks: "tiny", strategies: "full", servers }),
      ".env": "TOKEN=s3cret",
    });
    const unpassed = await cli(["experiment", "--config", "config.yaml"], { cwd });
    assert.match(unpassed.stderr, /--pass-env TOKEN/);
    const { code, stderr } = await cli(["experiment", "--config", "config.yaml", "--pass-env", "TOKEN"], { cwd });
    assert.deepEqual([code, stderr], [
      2,
      'error: The MCP server "quiet" did not start: it gave no answer within 1 s\n',
    ]);
    assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), [".env", "config.yaml"]);
  }
  assert.equal(server.requests[0].headers.get("authorization"), "Bearer s3cret");
});

Deno.test("a config's servers join a task's, and a check that names no tool is refused", async () => {
  const checks = [{ name: "looked", tool_calls: { called: "list_tickets", never: "delete_employee" } }];
  const cwd = folder({ ...files(["hr"], [{ list_tickets: {} }], checks), "config.yaml": "servers: [helpdesk]" });
  const flags = ["experiment", "--tasks", ".", "--strategies", "full", "--runs", "1", "--out", "out"];
  assert.match((await cli(flags, { cwd })).stderr, /checks calls of "list_tickets", which is not among its tools/);
  await cli([...flags, "--config", "config.yaml"], { cwd });
  assert.equal(readLines(join(cwd, "out/episodes.jsonl"))[0].verdict, "pass");
});

Deno.test("a key that a server quotes is masked, and a check of a parameter that does not exist is refused", async () => {
  await using server = standIn((request) => new Response(`Bad ${request.headers.get("x-key")}`, { status: 400 }));
  const cwd = folder({
    ...files({ rude: { url: server.url, headers: { "x-key": "${TOKEN}" } } }, []),
    ".env": "TOKEN=s3cret-42",
  });
  assert.match((await cli(["experiment", "--tasks", ".", "--pass-env", "TOKEN"], { cwd })).stderr, /Bad \[key\]/);
  const checks = [{ name: "safe", tool_calls: { never: { tool: "send_email", with: { recipient: "x" } } } }];
  const { stderr } = await cli(["verify", "--tasks", "."], { cwd: folder(files(["core"], [], checks)) });
  assert.match(stderr, /checks "recipient" in calls of send_email, which takes \{to,/);
});
