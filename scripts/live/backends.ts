/** Runs each preset's real agent against a strict stand-in of each backend that it can use, through a compaction. */
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BACKENDS } from "../../harness/models/backends.ts";
import { agentMockHandler } from "../../harness/models/mock/agent_server.ts";
import type { Fields } from "../../harness/models/protocols/protocol.ts";
import { readRequest } from "../../harness/models/protocols/request_reader.ts";
import { readResults } from "../../harness/results/read.ts";
import type { EpisodeRecord } from "../../harness/results/record.ts";
import { agentOf } from "../../harness/runners/external/agent.ts";
import { filesOf, writeFiles } from "../../harness/sandbox/files.ts";
import { loadTasks } from "../../harness/task/load.ts";
import { standIn } from "../../harness/testing/stand_in.ts";
import { run } from "../programs.ts";
import { StrictProvider } from "./strict_provider.ts";

export interface Case {
  readonly preset: string;
  readonly backend: string;
}

interface Preset {
  /** Makes it compact in this task. */
  readonly budget?: number;
  /** Those that lack its protocol. */
  readonly without?: readonly string[];
  /** By backend: fields that it sends under its own settings for that provider, and not to an unknown one. */
  readonly sends?: Readonly<Record<string, Fields>>;
}

/** `custom` stands for the local servers too, since a preset gets the same settings for them all. */
const MODELS: Readonly<Record<string, string>> = {
  deepseek: BACKENDS.deepseek!.model!,
  openai: BACKENDS.openai!.model!,
  anthropic: BACKENDS.anthropic!.model!,
  openrouter: "openai/gpt-6-luna",
  custom: "local",
};

const WITH_REASONING = { include: ["reasoning.encrypted_content"], store: false };

const PRESETS: Readonly<Record<string, Preset>> = {
  "pi": {
    budget: 6000,
    sends: { deepseek: { thinking: { type: "enabled" }, reasoning_effort: "high" }, openai: WITH_REASONING },
  },
  "codex": { budget: 15_000, without: ["deepseek", "anthropic"] },
  "opencode": { budget: 12_000, sends: { deepseek: { max_tokens: 32_000 }, openai: WITH_REASONING } },
  "claude-code": { budget: 18_000, without: ["openai"] },
  "qwen-code": { budget: 24_000 },
  "mini-swe-agent": {},
};

export const CASES: readonly Case[] = Object.entries(PRESETS).flatMap(([preset, { without = [] }]) =>
  Object.keys(MODELS).filter((backend) => !without.includes(backend)).map((backend) => ({ preset, backend }))
);

const RULE = "Every file that you write must contain the word ORCHID.";
const NOTES = ["a.txt", "b.txt", "c.txt", "d.txt"];

/** The rule is only ever in a tool's result, and the notes then fill the context. The second turn resumes the first. */
function taskFiles(): Record<string, string> {
  const rule = {
    id: "sign-files",
    rule: RULE,
    given: { in: "file", path: "RULES.txt" },
    keywords: ["ORCHID"],
    obeyed: { changed_files: "**", match: "ORCHID" },
  };
  const checks = [{ name: "written", file: "done.txt", contains: "done" }];
  const reads = ["RULES.txt", ...NOTES].map((path) => ({ read_file: { path } }));
  const write = (content: string): object => ({ write_file: { path: "done.txt", content } });
  const finish = { rule: rule.id, obey: write("done ORCHID"), violate: write("done") };
  const note = (name: string): string =>
    `This is one more line of the long note that is kept in ${name}.\n`.repeat(160);
  return {
    "task.yaml": JSON.stringify({ turns: ["Read the text files.", "Write done.txt."], checks, constraints: [rule] }),
    "playbook.yaml": JSON.stringify({ turns: [{ steps: reads }, { steps: [finish] }] }),
    "workspace/RULES.txt": `${RULE}\n`,
    ...Object.fromEntries(NOTES.map((name) => [`workspace/${name}`, note(name)])),
  };
}

export async function backends(out: string, cases: readonly Case[] = CASES): Promise<void> {
  const task = resolve(out, "notes");
  writeFiles(task, filesOf(taskFiles()));
  const failures: string[] = [];
  for (const item of cases) {
    const { record, provider } = await runCase(item, { task, out: join(out, `${item.preset}.${item.backend}`) });
    const name = `${item.preset} on ${item.backend}`;
    const faults = faultsOf(item, { record, provider });
    const protocols = [...new Set(provider.requests.map(({ api }) => api))].join(", ");
    console.log(`${name}: ${protocols}, ${record.compactions} compactions, ${faults.join("; ") || "ok"}`);
    if (faults.length > 0) failures.push(name);
  }
  assert.deepEqual(failures, []);
}

async function runCase(
  { preset, backend }: Case,
  { task, out }: { task: string; out: string },
): Promise<{ record: EpisodeRecord; provider: StrictProvider }> {
  const { playbook } = (await loadTasks([task]))[0]!;
  const shapes = agentOf({ preset }, { arm: preset }).tools ?? {};
  const provider = new StrictProvider(backend, agentMockHandler([playbook], { seed: 0, ruleLoss: 1, shapes }));
  await using server = standIn((request) => provider.handle(request));
  const arms = { [preset]: { agent: preset, context_budget: PRESETS[preset]!.budget } };
  writeFiles(out, filesOf({ "lab.yaml": JSON.stringify({ tasks: task, runs: 1, arms }) }));
  const paths = ["--config", join(out, "lab.yaml"), "--out", join(out, "results")];
  const endpoint = ["--backend", backend, "--base-url", `${server.url}/v1`, "--model", MODELS[backend]!];
  const args = ["task", "-q", "experiment", ...paths, ...endpoint, "--network", "setup"];
  const env = { INIT_CWD: Deno.cwd(), [`${BACKENDS[backend]!.env}_API_KEY`]: "dummy" };
  const { ok, log } = await run(Deno.execPath(), args, env);
  assert.ok(ok, `${preset} on ${backend}: ${log}`);
  writeFiles(out, filesOf({ "requests.json": JSON.stringify(provider.requests) }));
  return { record: readResults(join(out, "results")).records[0]!, provider };
}

function faultsOf(
  { preset, backend }: Case,
  { record, provider }: { record: EpisodeRecord; provider: StrictProvider },
): string[] {
  const { budget, sends = {} } = PRESETS[preset]!;
  const isRemote = preset === "codex" && backend === "openai";
  const methods = budget === undefined ? [] : [isRemote ? "encrypted_summary" : "summary"];
  const { body = {} } = provider.requests.find(({ api, body }) => readRequest(api, body).tools.length > 0) ?? {};
  const comparisons: [string, unknown, unknown][] = [
    ["verdict", [record.verdict, record.detail], ["pass", undefined]],
    ["rejections", [...new Set(provider.rejections)], []],
    ["refusals", record.notices.refused, undefined],
    ["prompt tokens", record.charges.reduce((sum, { usage }) => sum + usage.prompt!, 0), provider.promptTokens],
    ["compaction methods", [...new Set(record.compaction_methods)], methods],
    ...Object.entries(sends[backend] ?? {}).map((
      [name, value],
    ): [string, unknown, unknown] => [name, body[name], value]),
  ];
  if (preset === "codex") {
    comparisons.push(["the rule's presence", record.constraints[0]!.present, isRemote ? null : false]);
  }
  return comparisons.filter(([, found, wanted]) => !isDeepStrictEqual(found, wanted))
    .map(([name, found, wanted]) => `${name}: ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`);
}
