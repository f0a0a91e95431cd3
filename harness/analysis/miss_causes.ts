/** Why a call missed the cache although no message is seen to change. */
import { estimateTokens } from "../agent/tokens.ts";
import { promptSize, type Step } from "../trajectory/steps.ts";
import { hashesIn, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { type Caches, MISS_TOLERANCE } from "./cache_lifetime.ts";

/** OpenAI rounds a hit down to blocks of 128 tokens, and on some models of 1,024. */
const ROUNDING = MISS_TOLERANCE + 128;

/** The first that applies. `step` and the one before it have their counts. */
export function missCause(step: Step, { caches, trajectory }: { caches: Caches; trajectory: Trajectory }): string {
  const { call, last, rewrites } = step;
  const rewritten = rewrites.findLast(({ cause }) => cause !== "rewind");
  if (rewritten) return rewritten.cause;
  if (call.model !== last!.call.model) return "model switch";
  if (caches.hasExpired(step)) return "idle";
  if (caches.billsWrites(call.model) && hitAllThatWasStored(step)) return "not stored";
  const logged = call.loggedChange ?? call.missReason ?? rewrites[0]?.cause;
  if (logged) return logged;
  if (last!.call.isCopy) return "fork";
  if (hitEndsAtOldReasoning(step)) return "reasoning dropped";
  if (promptSize(step) < promptSize(last!) - MISS_TOLERANCE) return "prompt shrank";
  if (trajectory.sendsAsLogged && missedOnlyLoggedMessages(step, trajectory)) return "provider";
  return "unknown";
}

/** The last request left its end out of the cache, so that is paid for twice. */
function hitAllThatWasStored(step: Step): boolean {
  const { cached, written = 0 } = step.last!.call.reply!.usage;
  return cached !== null && hitSize(step) === cached + written;
}

/** With a new message from the user, some providers take the last turn's reasoning out of the prompt. */
function hitEndsAtOldReasoning(step: Step): boolean {
  const { turn } = step.last!.call;
  if (step.call.turn === turn) return false;
  let firstToReason: Step | undefined;
  for (let earlier = step.last; earlier?.call.turn === turn; earlier = earlier.last) {
    if (earlier.call.hasReasoned) firstToReason = earlier;
    if (earlier.rewrites.length > 0) break;
  }
  return firstToReason !== undefined && Math.abs(promptSize(firstToReason) - hitSize(step)) <= ROUNDING;
}

/** The hit covers the system prompt and the tools, which the log lacks. Within a turn, the rest was only added to. */
function missedOnlyLoggedMessages(step: Step, trajectory: Trajectory): boolean {
  if (step.call.turn !== step.last!.call.turn || promptSize(step) < promptSize(step.last!)) return false;
  let first = step;
  while (first.last) first = first.last;
  const unlogged = promptSize(first) - estimateTokens(messagesOf(trajectory, hashesIn(first.call.context)));
  return hitSize(step) > 0 && hitSize(step) >= unlogged - ROUNDING;
}

function hitSize({ call }: Step): number {
  return call.reply!.usage.cached ?? 0;
}
