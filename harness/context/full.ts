import type { StrategyFactory } from "./strategy.ts";

/** Sends the whole history, every time. */
export const full: StrategyFactory = () => () => undefined;
