import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "../agent/seams.ts";
import { ProviderFault } from "./faults.ts";

export interface RetryPolicy {
  /** Tries for one request, the first included. */
  readonly max_attempts: number;
  /** Seconds before the second try. It doubles each time, up to 60 times itself. */
  readonly retry_delay: number;
}

export const DEFAULT_RETRIES: RetryPolicy = { max_attempts: 6, retry_delay: 0.5 };
/** A server that asks for a longer wait than this is treated as down. */
const MAX_WAIT_MS = 600_000;

/** How long to wait after the failed `attempt`, or nothing to give up. The jitter keeps episodes from retrying as one. */
export function waitAfter(fault: ProviderFault, attempt: number, policy: RetryPolicy): number | undefined {
  if (attempt >= policy.max_attempts || (fault.remedy !== "retry" && fault.remedy !== "reconnect")) return undefined;
  const backoff = policy.retry_delay * 1000 * Math.min(60, 2 ** (attempt - 1)) * (1 - Math.random() / 4);
  return (fault.retryAfterMs ?? 0) > MAX_WAIT_MS ? undefined : Math.max(backoff, fault.retryAfterMs ?? 0);
}

/** Tries again after a fault that may pass. The reply's timings are those of the try that worked. */
export function retrying(model: Model, policy: RetryPolicy, onRetry?: (cause: string) => void): Model {
  return async (request) => {
    for (let attempt = 1;; attempt++) {
      try {
        return await model(request);
      } catch (error) {
        const wait = error instanceof ProviderFault ? waitAfter(error, attempt, policy) : undefined;
        if (wait === undefined || request.signal.aborted) throw error;
        onRetry?.((error as ProviderFault).message);
        await sleep(wait, undefined, { signal: request.signal });
      }
    }
  };
}
