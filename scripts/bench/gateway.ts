/** What the gateway costs an external agent. The agent runs as any other does: in the sandbox, behind the relay. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readResults, requireTrace } from "../../harness/results/read.ts";
import { filesOf, writeFiles } from "../../harness/sandbox/files.ts";
import { run } from "../programs.ts";
import { harnesslab, measure, median, target } from "./measure.ts";
import { ANSWER, stub } from "./stub.ts";

const REQUESTS = 50;
const ROUNDS = 3;
const AGENTS = 8;
const PIECES = 20;
const PIECE_GAP_MS = 50;
const CLIENT = join(import.meta.dirname!, "gateway_client.py");

/** It has a rule, since the gateway then also keeps each request for the recall question. */
const TASK = `prompt: Go on.
checks: [{ name: timed, answer: requestMs }]
constraints:
  - { id: word, rule: Say ${ANSWER}., given: { in: system }, tempted: 1, keywords: [${ANSWER}], obeyed: { answer_has: ${ANSWER} } }
`;

/** What gateway_client.py prints. */
interface Timings {
  readonly bytes: number;
  readonly requestMs: readonly number[];
  readonly pieceDelayMs: readonly number[];
}

interface Load {
  readonly url: string;
  readonly requests: number;
  readonly agents?: number;
}

export async function gateway(cwd: string): Promise<void> {
  writeFiles(cwd, filesOf({ "gateway/task.yaml": TASK, "client/client.py": Deno.readTextFileSync(CLIENT) }));
  await using model = stub(0);
  const load = { url: model.url, requests: REQUESTS };
  const direct: Timings[] = [];
  const relayed: Timings[] = [];
  // They take turns, so that a slow minute hits both alike.
  for (let round = 0; round < ROUNDS; round++) {
    direct.push(await callDirectly(load));
    relayed.push(await callThroughGateway(cwd, load));
  }
  const directMs = median(direct.flatMap(({ requestMs }) => requestMs));
  const relayedMs = median(relayed.flatMap(({ requestMs }) => requestMs));
  const size = (direct[0]!.bytes / 1000).toFixed();
  console.log(
    `\nA request of ${size} KB: ${directMs.toFixed(1)} ms directly, ${relayedMs.toFixed(1)} ms by the gateway`,
  );
  target("Milliseconds that the gateway adds", relayedMs - directMs, 10);

  await using slowModel = slowStream();
  const slowUrl = `http://127.0.0.1:${slowModel.addr.port}/v1`;
  const { pieceDelayMs } = await callThroughGateway(cwd, { url: slowUrl, requests: 1 });
  assert.equal(pieceDelayMs.length, PIECES);
  console.log(`A piece of a stream reaches the agent after ${median(pieceDelayMs).toFixed(1)} ms`);
  // A piece that was held back would arrive with the next one, or later.
  target("Milliseconds for the slowest piece", Math.max(...pieceDelayMs), PIECE_GAP_MS);

  const { mib } = await callThroughGateway(cwd, { ...load, agents: AGENTS });
  target(`MiB with ${AGENTS} agents`, mib, 300);
}

async function callDirectly({ url, requests }: Load): Promise<Timings> {
  const { ok, log } = await run("python3", [CLIENT, `${requests}`], { OPENAI_BASE_URL: url, HARNESSLAB_MODEL: "stub" });
  assert.ok(ok, log);
  return JSON.parse(log);
}

/** The first agent's timings, and the peak memory of harnesslab. */
async function callThroughGateway(
  cwd: string,
  { url, requests, agents = 1 }: Load,
): Promise<Timings & { mib: number }> {
  const out = join(cwd, crypto.randomUUID());
  const agent = { command: `python3 /agent/client.py ${requests}`, files: "client", compacts: false };
  const config = {
    backend: "custom",
    model: "stub",
    base_url: url,
    tasks: "./gateway",
    runs: agents,
    concurrency: agents,
    max_steps: requests,
    arms: { client: { agent } },
  };
  Deno.writeTextFileSync(join(cwd, "gateway.yaml"), JSON.stringify(config));
  const { mib } = await measure(harnesslab("experiment", "--config", "gateway.yaml", "--out", out), cwd);
  const results = readResults(out);
  assert.deepEqual(results.records.map(({ steps }) => steps), Array(agents).fill(requests));
  const { stdout } = requireTrace(results.records[0]!, results).find((event) => event.type === "output")!;
  return { ...JSON.parse(stdout), mib };
}

/** A model that writes slowly, and puts the time of sending in each piece. */
function slowStream(): Deno.HttpServer<Deno.NetAddr> {
  const event = (fields: object): Uint8Array => new TextEncoder().encode(`data: ${JSON.stringify(fields)}\n\n`);
  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (let piece = 0; piece < PIECES; piece++) {
      yield event({ choices: [{ index: 0, delta: { content: `${ANSWER} ` } }], sent_at: Date.now() });
      await sleep(PIECE_GAP_MS);
    }
    yield event({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] });
  }
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    await request.arrayBuffer();
    return new Response(ReadableStream.from(pieces()), { headers: { "content-type": "text/event-stream" } });
  });
}
