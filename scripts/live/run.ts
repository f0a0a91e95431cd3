/** Runs harnesslab on real models. Give the names of some parts to run only those. */
import assert from "node:assert/strict";
import { readResults, type Results, traceOf } from "../../harness/experiment/results.ts";
import type { TraceEvent } from "../../harness/experiment/trace.ts";
import { pick } from "../../harness/input/errors.ts";
import type { CacheSummary } from "../../harness/report/cache.ts";
import { routing } from "./routing.ts";
import { llamaServer, ollamaServer } from "./server.ts";

const out = `results/live-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;

async function harnesslab(backend: "llamacpp" | "ollama", command: string, ...flags: string[]): Promise<void> {
  await using server = await (backend === "ollama" ? ollamaServer() : llamaServer());
  const endpoint = ["--backend", backend, "--model", server.model, "--base-url", `http://127.0.0.1:${server.port}/v1`];
  const args = ["task", "-q", command, ...endpoint, ...flags];
  const { code } = await new Deno.Command(Deno.execPath(), { args, env: { INIT_CWD: Deno.cwd() } }).spawn().status;
  assert.equal(code, 0, `${command} exited with ${code}`);
}

async function experiment(backend: "llamacpp" | "ollama", name: string): Promise<Results> {
  await harnesslab(backend, "experiment", "--config", `scripts/live/${name}.yaml`, "--out", `${out}/${name}`);
  return readResults(`${out}/${name}`);
}

function eventsOf(results: Results, arm: string): TraceEvent[] {
  return results.records.filter((record) => record.arm === arm).flatMap((record) => traceOf(record, results)!);
}

function ranTool(event: TraceEvent): boolean {
  return event.type === "message" && event.message.role === "tool" && event.message.ok;
}

const PARTS: Readonly<Record<string, () => Promise<void>>> = {
  doctor: () => harnesslab("llamacpp", "doctor", "--config", "scripts/live/agent.yaml"),
  async cache() {
    await harnesslab("llamacpp", "cache", "--runs", "1", "--steps", "8", "--out", `${out}/cache`);
    const { arms }: CacheSummary = JSON.parse(Deno.readTextFileSync(`${out}/cache/cache.json`));
    for (const { name, hit_rate, predicted_hit_rate } of arms) {
      assert.ok(
        Math.abs(hit_rate! - predicted_hit_rate!) <= 0.05,
        `${name}: ${hit_rate} reported, ${predicted_hit_rate} predicted`,
      );
    }
  },
  async agent() {
    const results = await experiment("llamacpp", "agent");
    for (const { name, context_budget } of results.plan.arms) {
      const events = eventsOf(results, name);
      assert.ok(events.some(ranTool), `${name} ran no tool`);
      assert.ok(events.some((e) => e.type === "call" && e.purpose === "probe"), `${name} was never probed`);
      const tried = events.some((e) => e.type === "rewrite" || (e.type === "notice" && e.kind === "compaction_failed"));
      assert.ok(!context_budget || tried, `${name} never tried to compact`);
    }
    assert.ok(results.records.some(({ compactions }) => compactions > 0), "nothing was compacted");
  },
  routing: () => routing(`${out}/routing`),
  async react() {
    const results = await experiment("ollama", "react");
    for (const { name } of results.plan.arms) assert.ok(eventsOf(results, name).some(ranTool), `${name} ran no tool`);
  },
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await pick(PARTS, name, "part")();
console.log("The live test passed.");
