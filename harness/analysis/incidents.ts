/** Finds a conversation's incidents. */
import type { Step } from "../trajectory/steps.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { brokenIn } from "./broken.ts";
import type { Incident, IncidentOptions } from "./incident.ts";
import { repeatedIn } from "./repeated.ts";

/** In the order in which they happened. */
export function incidentsIn(trajectory: Trajectory, steps: readonly Step[], options: IncidentOptions): Incident[] {
  const broken = brokenIn(trajectory, steps, options);
  return [...broken, ...repeatedIn(trajectory, steps, broken)].sort((a, b) => a.call - b.call);
}
