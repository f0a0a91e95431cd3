import type { Prices } from "./prices.ts";
import type { ReasoningField } from "./wire.ts";

/** What an arm can set on its model. */
export interface ModelOptions {
  readonly thinking?: boolean | undefined;
  readonly reasoning_effort?: string | undefined;
  readonly temperature?: number | undefined;
  readonly max_output?: number | undefined;
}

export interface Backend {
  readonly baseUrl?: string;
  readonly model?: string;
  /** The variables `<env>_API_KEY` and `<env>_BASE_URL` configure it. */
  readonly env?: string;
  readonly needsKey?: boolean;
  /** Answered in this process by the mock. */
  readonly simulated?: boolean;
  readonly prices?: Readonly<Record<string, Prices>>;
  readonly reasoning?: ReasoningField;
  /** The request fields that turn thinking on or off. */
  readonly thinking: (on: boolean) => Record<string, unknown>;
}

/** DeepSeek halves its prices off peak. One fixed tariff keeps the time of day out of every comparison. */
const FLASH: Prices = { input: 0.3, cached: 0.006, output: 1.2, as_of: "2026-12-08, peak tariff" };
const PRO: Prices = { input: 1.32, cached: 0.044, output: 3.96, as_of: "2026-12-08, peak tariff" };

const deepSeekProtocol = {
  reasoning: { name: "reasoning_content", always: true },
  thinking: (on: boolean) => ({ thinking: { type: on ? "enabled" : "disabled" } }),
} as const;

export const BACKENDS: Readonly<Record<string, Backend>> = {
  mock: {
    ...deepSeekProtocol,
    baseUrl: "http://mock.invalid",
    model: "mock",
    simulated: true,
    prices: { "mock": FLASH, "deepseek-flash": FLASH, "deepseek-v4-pro": PRO },
  },
  deepseek: {
    ...deepSeekProtocol,
    baseUrl: "https://api.deepseek.com",
    model: "deepseek-flash",
    env: "DEEPSEEK",
    needsKey: true,
    prices: { "deepseek-flash": FLASH, "deepseek-v4-flash": FLASH, "deepseek-v4-pro": PRO },
  },
};
