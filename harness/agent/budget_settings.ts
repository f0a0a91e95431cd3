/**
 * From a budget, the size at which an agent compacts, to that agent's own settings. The presets and the advice of
 * `analyze` both read this table, and `deno task test:live budgets` measures both on the real agents.
 */
import { join } from "node:path";

/** What a user sets in their own setup. It must leave a model with a smaller window as it was. */
interface BudgetAdvice {
  /** By name, or by their path in `file`. PROVIDER and MODEL stand for the user's own. */
  readonly values: Readonly<Record<string, number>>;
  /** In the folder of the agent's settings. Without one, the values are environment variables. */
  readonly file?: string;
  /** Ends the sentence that gives the values. */
  readonly note?: string;
}

interface BudgetSettings {
  /** For its preset. */
  variables(budget: number): Record<string, number>;
  advice(budget: number): BudgetAdvice;
}

const CLAUDE_RESERVE = 33_000;
const CLAUDE_MIN_WINDOW = 100_000;
/** Its percentage is of the window less this. */
const CLAUDE_SUMMARY_ROOM = 20_000;
const CODEX_WINDOW = 272_000;
/** It compacts at this share of its window at the latest. */
const CODEX_SHARE = 0.9;
const PI_RESERVE = 16_384;
/** Its default, unless the model's output limit is less. */
const OPENCODE_RESERVE = 20_000;
const QWEN_RESERVE = 33_000;
const QWEN_SHARE = 0.85;
const FOR_LARGER_MODELS = "for each model that has a larger window";

/** It compacts at the window less a reserve. Below its smallest window, a percentage brings that forward. */
function claudeVariables(budget: number): Record<string, number> {
  const window = budget + CLAUDE_RESERVE;
  if (window >= CLAUDE_MIN_WINDOW) return { CLAUDE_CODE_AUTO_COMPACT_WINDOW: window };
  const percent = Math.round(1000 * budget / (CLAUDE_MIN_WINDOW - CLAUDE_SUMMARY_ROOM)) / 10;
  return { CLAUDE_CODE_AUTO_COMPACT_WINDOW: CLAUDE_MIN_WINDOW, CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: percent };
}

/** It compacts at a share of the window, or at the window less a reserve if that comes first. */
function qwenWindow(budget: number): number {
  return Math.max(Math.ceil(budget / QWEN_SHARE), budget + QWEN_RESERVE);
}

export const BUDGET_SETTINGS: Readonly<Record<string, BudgetSettings>> = {
  "claude-code": {
    variables: claudeVariables,
    advice: (budget) => ({ values: claudeVariables(budget) }),
  },
  codex: {
    variables(budget): Record<string, number> {
      const window = Math.ceil(budget / CODEX_SHARE);
      return window > CODEX_WINDOW ? { HARNESSLAB_WINDOW: window } : {};
    },
    advice: (budget) => ({ file: "config.toml", values: { model_auto_compact_token_limit: budget } }),
  },
  // The window is set for one model. A larger reserve would hold for every model, and leave a small one no room.
  pi: {
    variables: (budget) => ({ HARNESSLAB_WINDOW: budget + PI_RESERVE }),
    advice: (budget) => ({
      file: "models.json",
      values: { "providers.PROVIDER.modelOverrides.MODEL.contextWindow": budget + PI_RESERVE },
      note: FOR_LARGER_MODELS,
    }),
  },
  // It ignores limit.context if the model has a limit.input.
  opencode: {
    variables: (budget) => ({ HARNESSLAB_WINDOW: budget + OPENCODE_RESERVE, HARNESSLAB_RESERVE: OPENCODE_RESERVE }),
    advice: (budget) => ({
      file: "opencode.json",
      values: { "provider.PROVIDER.models.MODEL.limit.input": budget + OPENCODE_RESERVE },
      note: `${FOR_LARGER_MODELS}, beside its own limit.context and limit.output. ` +
        `If that output is under ${OPENCODE_RESERVE}, take off the difference`,
    }),
  },
  // Under "model", the window would hold for every model, and be too large for a small one.
  "qwen-code": {
    variables: (budget) => ({ HARNESSLAB_WINDOW: qwenWindow(budget) }),
    advice: (budget) => ({
      file: "settings.json",
      values: { "generationConfig.contextWindowSize": qwenWindow(budget) },
      note: `in the entry under modelProviders ${FOR_LARGER_MODELS}`,
    }),
  },
};

/** Empty for an agent that has no preset, or no budget. */
export function budgetVariables(preset: string | undefined, budget: number | null): Record<string, string> {
  const settings = BUDGET_SETTINGS[preset ?? ""];
  if (!settings || budget === null) return {};
  return Object.fromEntries(Object.entries(settings.variables(budget)).map(([name, value]) => [name, String(value)]));
}

/** A sentence that tells a user what to set. `agent` must be in `BUDGET_SETTINGS`, and has its settings in `folder`. */
export function describeBudgetSettings(agent: string, { budget, folder }: { budget: number; folder: string }): string {
  const { values, file, note } = BUDGET_SETTINGS[agent]!.advice(budget);
  const settings = Object.entries(values).map(([name, value]) => file ? `${name} to ${value}` : `${name}=${value}`);
  const place = file ? join(folder, file) : "the environment";
  return `In ${place}, set ${settings.join(" and ")}${note ? `, ${note}` : ""}.`;
}
