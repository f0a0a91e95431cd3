import type { ModelSetup } from "../models/endpoint.ts";
import type { ServerSpecs } from "../task/servers.ts";
import type { Injection } from "../variants/inject_error.ts";

/** How our own loop is set up, with nothing left to a default. */
export interface LoopSettings extends ModelSetup {
  readonly name: string;
  readonly strategy: string;
  /** `null` for `full`, which has none. */
  readonly context_budget: number | null;
  readonly shrink_to: number | null;
  readonly keep_steps: number;
  readonly max_steps: number;
  readonly system_prompt: string;
  readonly summary_prompt: string;
  /** Answers the strategy's calls, in place of `model`. */
  readonly summary_model?: ModelSetup | undefined;
  /** Each one's options, by its name. */
  readonly variants?: Readonly<Record<string, unknown>> | undefined;
  readonly protocol?: "native" | "react" | undefined;
  readonly react_examples?: number | undefined;
  readonly inject_error?: Injection | undefined;
  readonly servers?: ServerSpecs | undefined;
  readonly tools?: readonly string[] | undefined;
  readonly hooks?: readonly string[] | undefined;
  readonly options?: Readonly<Record<string, unknown>> | undefined;
}
