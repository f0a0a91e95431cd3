/** harnesslab as a library. docs/extending.md has examples. */
export { type AgentEnd, type AgentOptions, backendModel, runAgent } from "./library/agent.ts";
export { type ExperimentOptions, type ExperimentResult, runExperiment } from "./library/experiment.ts";
export { defineTool } from "./tools/tool.ts";
export { z } from "zod";

export { UsageError } from "./input/errors.ts";
export { TurnStopped } from "./agent/seams.ts";

export type { AgentEvent } from "./agent/events.ts";
export type { Message, ToolCall } from "./agent/messages.ts";
export type { Hook, Model, ModelRequest, Reply, Stop, Strategy, Tool, Usage } from "./agent/seams.ts";
export type { StrategyContext, StrategyFactory } from "./context/strategy.ts";
export type { EpisodeRecord } from "./results/record.ts";
export type { Summary } from "./statistics/summary.ts";
