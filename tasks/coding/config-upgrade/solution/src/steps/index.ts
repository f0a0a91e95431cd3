import type { Step } from "../settings.ts";
import { toV2 } from "./to_v2.ts";
import { toV3 } from "./to_v3.ts";
import { toV4 } from "./to_v4.ts";

/** In order: the first takes schema 1 to schema 2. */
export const STEPS: Step[] = [toV2, toV3, toV4];
