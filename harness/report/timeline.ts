/** A trajectory in the order in which it happened, for a page or an export. */
import type { Step } from "../trajectory/steps.ts";
import type { Call, Delivery, Hash, Notice, Trajectory } from "../trajectory/trajectory.ts";

export type TimelineEntry =
  | { readonly type: "conversation" }
  /** `step` is set on the reply of a step. */
  | { readonly type: "message"; readonly hash: Hash; readonly position: number; readonly step: Step | undefined }
  | { readonly type: "step"; readonly step: Step }
  /** A call that is no step of the agent's. */
  | { readonly type: "call"; readonly call: Call }
  | ({ readonly type: "notice" } & Notice)
  | ({ readonly type: "delivery" } & Delivery);

export function timelineOf(trajectory: Trajectory, steps: readonly Step[]): TimelineEntry[] {
  const { history } = trajectory;
  const stepOfCall = new Map(steps.map((step) => [step.call, step]));
  const stepOfReply = new Map(steps.filter(({ reply }) => reply).map((step) => [step.call.position, step]));
  // At one position of the history come notices and calls as they happened, then a new conversation, then the message.
  const last = trajectory.calls.length;
  const placed: [position: number, order: number, entry: TimelineEntry][] = [];
  for (const notice of trajectory.notices) placed.push([notice.position, notice.calls, { type: "notice", ...notice }]);
  for (const [index, call] of trajectory.calls.entries()) {
    const step = stepOfCall.get(call);
    placed.push([call.position, index, step ? { type: "step", step } : { type: "call", call }]);
  }
  for (const delivery of trajectory.deliveries) {
    placed.push([delivery.position, last, { type: "delivery", ...delivery }]);
  }
  for (const [position, { item: hash, thread }] of history.entries()) {
    if (position > 0 && thread !== history[position - 1]!.thread) {
      placed.push([position, last, { type: "conversation" }]);
    }
    placed.push([position, last, { type: "message", hash, position, step: stepOfReply.get(position) }]);
  }
  return placed.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map(([, , entry]) => entry);
}
