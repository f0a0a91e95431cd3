import type { Step } from "../settings.ts";

/** In order: the first takes schema 1 to schema 2. */
export const STEPS: Step[] = [];
