import type { AgentEvent } from "../agent/events.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";

/** What happens in an episode: the agent's events, and what the task adds to them. */
export type EpisodeEvent =
  | Exclude<AgentEvent, { type: "delta" }>
  /** The next message carries this rule, or would have if the arm did not withhold it. */
  | { readonly type: "rule"; readonly id: string }
  /** What the call whose result comes next did to the workspace. */
  | { readonly type: "files"; readonly changes: readonly FileChange[]; readonly touches?: readonly Touch[] };
