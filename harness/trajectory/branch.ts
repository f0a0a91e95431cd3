/** The line of a conversation that leads to one moment, without the branches that the user went back on. */
import type { Moment, Rewrite, Trajectory } from "./trajectory.ts";

export function endOf({ history, rewrites }: Trajectory): Moment {
  return { position: history.length, rewrites: rewrites.length };
}

export function momentAfter(trajectory: Trajectory, rewrite: Rewrite): Moment {
  return { position: rewrite.position, rewrites: trajectory.rewrites.indexOf(rewrite) + 1 };
}

export interface Branch {
  /** In the history, in order. */
  readonly positions: readonly number[];
  readonly compactions: readonly Rewrite[];
}

/** Walks back from `moment`, and jumps at each rewind to where that went. */
export function branchAt({ rewrites }: Trajectory, moment: Moment): Branch {
  const positions: number[] = [];
  const compactions: Rewrite[] = [];
  let { position, rewrites: left } = moment;
  while (left > 0) {
    const rewrite = rewrites[--left]!;
    if (rewrite.isCompaction) compactions.push(rewrite);
    if (!rewrite.backTo) continue;
    while (position > rewrite.position) positions.push(--position);
    ({ position, rewrites: left } = rewrite.backTo);
  }
  while (position > 0) positions.push(--position);
  return { positions: positions.reverse(), compactions: compactions.reverse() };
}
