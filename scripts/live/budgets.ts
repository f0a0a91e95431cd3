/** Measures the size at which each real agent compacts: as its preset sets a budget, and as `analyze` advises one. */
import assert from "node:assert/strict";
import { join, relative, resolve } from "node:path";
import { stringify as toToml } from "smol-toml";
import { toTerminal } from "../../harness/report/blocks.ts";
import { readResults, storedTrajectory } from "../../harness/results/read.ts";
import { agentOf } from "../../harness/runners/external/agent.ts";
import { BUDGET_SETTINGS } from "../../harness/agent/budget_settings.ts";
import { filesOf, writeFiles } from "../../harness/sandbox/files.ts";
import { standIn } from "../../harness/testing/stand_in.ts";
import { compactionsOf } from "../../harness/trajectory/compactions.ts";
import { foldersAsTyped } from "../../harness/trajectory/sources/agent_folders.ts";
import { run } from "../programs.ts";
import { growingModel } from "./growing_model.ts";

type Settings = Record<string, unknown>;

/** An agent as a user has it before the advice: on a provider and models that it knows. */
interface UserSetup {
  /** What the file that the advice names already holds. */
  readonly settings?: Settings;
  /** Takes the place of the preset's. */
  readonly command: string;
  /** The model that the advice is followed for. */
  readonly model: string;
  /** The path in the file to which the advice's note points. */
  readonly under?: readonly string[];
}

interface Case {
  readonly preset: string;
  readonly backend: string;
  readonly model: string;
  readonly budget: number;
  /** Without one, the preset sets the budget. */
  readonly user?: UserSetup;
  /** For a smaller model than the advice is for: where the agent compacts by default, and still must. */
  readonly ownLimit?: number;
}

const TOLERANCE = 0.1;
/** pi keeps its latest 20,000 tokens, and compacts only if there is more. */
const PI_PADDING = 84_000;
const BIN = "/agent-deps/node /agent-deps/node_modules/.bin";

const CLAUDE_USER: UserSetup = {
  model: "claude-opus-5-6",
  command: "/agent-deps/node_modules/@anthropic-ai/claude-code-linux-*64/claude --print --model $HARNESSLAB_MODEL " +
    "--permission-mode bypassPermissions",
};
const CODEX_USER: UserSetup = {
  model: "gpt-5.5",
  settings: {
    model_provider: "own",
    web_search: "disabled",
    model_providers: { own: { name: "own", base_url: "$OPENAI_BASE_URL", env_key: "OPENAI_API_KEY" } },
  },
  command: `${BIN}/codex exec -m $HARNESSLAB_MODEL --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox -`,
};
const PI_USER: UserSetup = {
  model: "claude-opus-5-5",
  settings: { providers: { anthropic: { baseUrl: "$ANTHROPIC_BASE_URL" } } },
  command: `${BIN}/pi --offline --model anthropic/$HARNESSLAB_MODEL --print`,
};
/** opencode's own list gives this model a limit.input. */
const OPENCODE_USER: UserSetup = {
  model: "gpt-5",
  settings: {
    model: "openai/$HARNESSLAB_MODEL",
    small_model: "openai/$HARNESSLAB_MODEL",
    provider: {
      openai: {
        options: { baseURL: "$OPENAI_BASE_URL" },
        models: { "gpt-5": { limit: { context: 400_000, output: 128_000 } } },
      },
    },
  },
  command: "npm_config_offline=true /agent-deps/node_modules/opencode-linux-*64/bin/opencode run --auto",
};
const QWEN_USER: UserSetup = {
  model: "qwen3-coder-plus",
  settings: {
    modelProviders: {
      openai: ["qwen3-coder-plus", "gpt-4o"].map((id) => ({
        id,
        envKey: "OPENAI_API_KEY",
        baseUrl: "$OPENAI_BASE_URL",
      })),
    },
  },
  under: ["modelProviders", "openai", "0"],
  command: `${BIN}/qwen --auth-type openai --model $HARNESSLAB_MODEL --yolo`,
};

const claude = { preset: "claude-code", backend: "anthropic" };
const codex = { preset: "codex", backend: "openai" };
const pi = { preset: "pi", backend: "anthropic" };
const opencode = { preset: "opencode", backend: "openai" };
const qwen = { preset: "qwen-code", backend: "custom" };
const deepSeek = { backend: "deepseek", model: "deepseek-flash" };

export const CASES: readonly Case[] = [
  { ...claude, ...deepSeek, budget: 40_000 },
  { ...claude, model: "claude-opus-5-6", budget: 300_000 },
  { ...claude, model: "claude-opus-5-6", budget: 64_000, user: CLAUDE_USER },
  { ...claude, model: "claude-opus-5-6", budget: 150_000, user: CLAUDE_USER },
  { ...claude, model: "claude-haiku-4-5", budget: 200_000, user: CLAUDE_USER, ownLimit: 167_000 },
  { ...codex, model: "gpt-5.5", budget: 64_000 },
  { ...codex, model: "gpt-6-luna", budget: 300_000 },
  { ...codex, model: "gpt-5.5", budget: 64_000, user: CODEX_USER },
  { ...codex, model: "gpt-5.5", budget: 300_000, user: CODEX_USER, ownLimit: 244_800 },
  { ...pi, ...deepSeek, budget: 64_000 },
  { ...pi, model: "claude-opus-5-6", budget: 300_000 },
  { ...pi, model: "claude-opus-5-5", budget: 64_000, user: PI_USER },
  { ...pi, model: "claude-haiku-4-5", budget: 64_000, user: PI_USER, ownLimit: 183_616 },
  { ...opencode, ...deepSeek, budget: 64_000 },
  { ...opencode, model: "gpt-6-luna", budget: 300_000 },
  { ...opencode, model: "gpt-5", budget: 64_000, user: OPENCODE_USER },
  { ...opencode, model: "gpt-4o", budget: 200_000, user: OPENCODE_USER, ownLimit: 111_616 },
  { ...qwen, ...deepSeek, budget: 64_000 },
  { ...qwen, model: "qwen3-coder-plus", budget: 300_000 },
  { ...qwen, model: "qwen3-coder-plus", budget: 64_000, user: QWEN_USER },
  { ...qwen, model: "gpt-4o", budget: 200_000, user: QWEN_USER, ownLimit: 98_072 },
];

export async function budgets(out: string, cases: readonly Case[] = CASES): Promise<void> {
  const rows: string[][] = [];
  const misses: string[] = [];
  for (const [index, item] of cases.entries()) {
    const { preset, model, budget, user, ownLimit } = item;
    const wanted = ownLimit ?? budget;
    const size = await compactionSize(item, join(out, String(index + 1)));
    const row = [preset, model, user ? "the advice" : "the preset", ...[budget, wanted, size ?? "never"].map(String)];
    console.log(row.join(", "));
    rows.push(row);
    if (size === undefined || Math.abs(size / wanted - 1) > TOLERANCE) misses.push(row.join(", "));
  }
  console.log(toTerminal([{ table: [["agent", "model", "set by", "budget", "wanted", "compacted after"], ...rows] }]));
  assert.deepEqual(misses, [], "These did not compact where they should");
}

/** The size of the last request before its first compaction. */
async function compactionSize(item: Case, out: string): Promise<number | undefined> {
  const { preset, backend, model, budget, user, ownLimit = budget } = item;
  await using server = standIn(growingModel(ownLimit, { padding: preset === "pi" ? PI_PADDING : 0 }));
  const arm = user ? { agent: advisedAgent(item, user) } : { agent: preset, context_budget: budget };
  const config = { tasks: resolve("scripts/live/greeting"), runs: 1, arms: { agent: arm } };
  writeFiles(out, filesOf({ "budget.yaml": JSON.stringify(config) }));
  const paths = ["--config", join(out, "budget.yaml"), "--out", join(out, "results")];
  const endpoint = ["--backend", backend, "--base-url", server.url, "--model", model];
  const args = ["task", "-q", "experiment", ...paths, ...endpoint, "--network", "setup"];
  const { ok, log } = await run(Deno.execPath(), args, {
    INIT_CWD: Deno.cwd(),
    [`${backend.toUpperCase()}_API_KEY`]: "dummy",
  });
  assert.ok(ok, log);
  const results = readResults(join(out, "results"));
  const record = results.records[0]!;
  assert.equal(record.stop, "done", `${preset}: ${record.detail}`);
  return compactionsOf(storedTrajectory(record, results)!)[0]?.tokens.before ?? undefined;
}

/** The preset's program, with the user's settings and the advice in place of the preset's own. */
function advisedAgent({ preset, backend, budget }: Case, user: UserSetup): object {
  const { setup, env } = agentOf({ preset }, { arm: preset });
  const { file, values } = BUDGET_SETTINGS[preset]!.advice(budget);
  const agent = { setup, env, command: user.command, compacts: false };
  if (!file) {
    const exports = Object.entries(values).map(([name, value]) => `export ${name}=${value}\n`);
    return { ...agent, command: exports.join("") + agent.command };
  }
  const settings = structuredClone(user.settings ?? {});
  const names: Record<string, string> = { PROVIDER: backend, MODEL: user.model };
  for (const [advised, value] of Object.entries(values)) {
    const keys = [...user.under ?? [], ...advised.split(".").map((key) => names[key] ?? key)];
    const parent = keys.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}) as Settings, settings);
    parent[keys.at(-1)!] = value;
  }
  const path = relative("~", join(foldersAsTyped(() => undefined)[preset]!.settings, file));
  return { ...agent, config: { [path]: file.endsWith(".toml") ? toToml(settings) : JSON.stringify(settings) } };
}
