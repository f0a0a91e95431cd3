/** Runs harnesslab on a real model. Give the names of some parts to run only those. */
import assert from "node:assert/strict";
import { extname } from "node:path";
import { NOTE_LENGTH } from "../../harness/diagnostics/cache_transcript.ts";
import type { Diagnosis } from "../../harness/diagnostics/doctor.ts";
import { pick } from "../../harness/input/errors.ts";
import { groupBy } from "../../harness/math/totals.ts";
import { APIS } from "../../harness/models/protocols/protocol.ts";
import type { CacheSummary } from "../../harness/report/cache.ts";
import { readResults, type Results, traceOf } from "../../harness/results/read.ts";
import { textOf } from "../../harness/sandbox/files.ts";
import { loadTasks } from "../../harness/task/load.ts";
import type { TraceEvent } from "../../harness/trajectory/events.ts";
import { agents } from "./agents.ts";
import { backends } from "./backends.ts";
import { budgets } from "./budgets.ts";
import { canaries } from "./canaries.ts";
import { mining } from "./mining.ts";
import { protect } from "./protect.ts";
import { routing } from "./routing.ts";
import { llamaServer, type Server, tokensServed } from "./server.ts";

const out = `results/live-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
const CACHE_STEPS = 5;

function command(server: Server, [name, ...flags]: string[], options: Deno.CommandOptions = {}): Deno.Command {
  const endpoint = ["--backend", server.backend, "--model", server.model, "--base-url", server.url];
  const args = ["task", "-q", name!, ...endpoint, ...flags];
  return new Deno.Command(Deno.execPath(), { args, env: { INIT_CWD: Deno.cwd() }, ...options });
}

async function harnesslab(...args: string[]): Promise<void> {
  await using server = await llamaServer();
  const { code } = await command(server, args).spawn().status;
  assert.equal(code, 0, `${args[0]} exited with ${code}`);
}

/** The names of the checks that fail. */
async function doctor(server: Server, ...flags: string[]): Promise<string[]> {
  const args = ["doctor", "--config", "scripts/live/doctor.yaml", "--json", ...flags];
  const { stdout } = await command(server, args, { stderr: "inherit" }).output();
  const { checks }: { checks: Diagnosis[] } = JSON.parse(new TextDecoder().decode(stdout));
  for (const { check, ok, detail } of checks) {
    console.log(server.backend, ...flags, `${check}: ${ok ? "ok" : "FAULT"}, ${detail}`);
  }
  return checks.filter(({ ok }) => !ok).map(({ check }) => check);
}

async function experiment(name: string): Promise<Results> {
  await harnesslab("experiment", "--config", `scripts/live/${name}.yaml`, "--out", `${out}/${name}`);
  const results = readResults(`${out}/${name}`);
  // After an injected error, a model may give up every time.
  for (const { name } of results.plan.arms.filter((arm) => !arm.inject_error)) {
    assert.ok(eventsOf(results, name).some(ranTool), `${name} ran no tool`);
  }
  return results;
}

function eventsOf(results: Results, arm: string): TraceEvent[] {
  return results.records.filter((record) => record.arm === arm).flatMap((record) => traceOf(record, results)!);
}

function ranTool(event: TraceEvent): boolean {
  return event.type === "message" && event.message.role === "tool" && event.message.ok;
}

/** The starts of the coding tasks' files, one kind of file after another. The prediction was fitted to none of them. */
async function mixedText(): Promise<string> {
  const files = (await loadTasks(["coding"])).flatMap(({ workspace }) => [...workspace]);
  const texts = files.map(([path, file]) => ({ kind: extname(path), text: textOf(file) }));
  const kinds = [...groupBy(texts.filter(({ text }) => text.length >= NOTE_LENGTH), ({ kind }) => kind).values()];
  const picked = Array.from({ length: CACHE_STEPS }, (_, round) => kinds.flatMap((kind) => kind[round] ?? [])).flat();
  return picked.slice(0, CACHE_STEPS).map(({ text }) => text.slice(0, NOTE_LENGTH)).join("");
}

const PARTS: Readonly<Record<string, () => Promise<void> | void>> = {
  async doctor() {
    await using server = await llamaServer();
    for (const api of APIS) assert.deepEqual(await doctor(server, "--api", api), []);
  },
  async react() {
    await experiment("react");
  },
  async coding() {
    const events = eventsOf(await experiment("coding"), "compact");
    assert.ok(events.some((event) => event.type === "rewrite" && event.cause === "summary"), "nothing was summarised");
  },
  async cache() {
    const text = `${out}/cache.txt`;
    Deno.mkdirSync(out, { recursive: true });
    Deno.writeTextFileSync(text, await mixedText());
    await harnesslab("cache", "--runs", "1", "--steps", `${CACHE_STEPS}`, "--text", text, "--out", `${out}/cache`);
    const { arms }: CacheSummary = JSON.parse(Deno.readTextFileSync(`${out}/cache/cache.json`));
    for (const { name, hit_rate: reported, predicted_hit_rate: predicted } of arms) {
      assert.ok(Math.abs(reported! - predicted!) <= 0.05, `${name}: ${reported} reported, ${predicted} predicted`);
    }
  },
  routing: () => routing(`${out}/routing`),
  agents: () => agents(`${out}/agents`),
  backends: () => backends(`${out}/backends`),
  protect: () => protect(`${out}/protect`),
  budgets: () => budgets(`${out}/budgets`),
  mining: () => mining(`${out}/mining`),
  canaries: () => canaries(`${out}/canaries`),
  async pi() {
    await using server = await llamaServer();
    const args = ["experiment", "--config", "scripts/live/pi.yaml", "--network", "setup", "--out", `${out}/pi`];
    const { code } = await command(server, args).spawn().status;
    assert.equal(code, 0, `experiment exited with ${code}`);
    const { stop, detail, usage: { prompt, cached, output } } = readResults(`${out}/pi`).records[0]!;
    const ours = { prompt, cached, output };
    const served = await tokensServed(server);
    console.log("Tokens by the gateway:", ours, "\nTokens by the server: ", served);
    assert.equal(stop, "done", detail);
    assert.deepEqual(ours, served);
  },
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await pick(PARTS, name, "part")();
console.log("The live test passed.");
