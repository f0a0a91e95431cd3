import assert from "node:assert/strict";
import { experiment } from "../../testing/experiments.ts";
import { doneTask, parsedConfig } from "../../testing/external_agents.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { taskOf } from "../../testing/tasks.ts";

/** Begins ten large requests, and only then finishes each. */
const AGENT = `
import json, os, socket
body = json.dumps({"model": os.environ["HARNESSLAB_MODEL"], "messages": [{"role": "user", "content": "word " * 20000}]})
request = f"POST /v1/chat/completions HTTP/1.0\\r\\ncontent-length: {len(body)}\\r\\n\\r\\n{body}".encode()
connections = [socket.create_connection(("127.0.0.1", 8787)) for _ in range(10)]
for part in request[:1000], request[1000:]:
    for connection in connections: connection.sendall(part)
print(*[connection.makefile().read().split()[1] for connection in connections])
open("done.txt", "w").write("done")
`;

Deno.test("of ten large requests that are sent at once, each one within max_steps gets its call", {
  ignore: noBubblewrap("python3 -V"),
}, async () => {
  const agent = { command: "python3 /agent/run.py", files: folder({ "run.py": AGENT }) };
  const arms = { roomy: { agent, max_steps: 10 }, tight: { agent, max_steps: 4 } };
  const { records } = await experiment([taskOf(doneTask())], parsedConfig({ arms }));
  const [roomy, tight] = Object.keys(arms).map((name) => records.find(({ arm }) => arm === name));
  assert.deepEqual([roomy.verdict, roomy.answer], ["pass", Array(10).fill(200).join(" ")]);
  assert.deepEqual([tight.stop, tight.notices], ["max_steps", {}]);
  assert.equal(tight.usage.prompt / 4, roomy.usage.prompt / 10);
});
