import { ProviderFault } from "./faults.ts";

export interface TimeLimits {
  /** How long the server may send nothing of the reply. Keep-alives do not count, and silent thinking is no stall. */
  readonly stallMs: number;
  /** How long a whole reply may take. */
  readonly totalMs: number;
}

/** A time limit of ours cut the call off. */
export class TimedOut extends ProviderFault {}

interface Watched extends TimeLimits {
  readonly signal: AbortSignal;
  readonly reply?: { readonly characters: number; readonly isThinking: boolean };
}

/** Runs `work`, and aborts it when `signal` aborts or a limit passes. */
export async function withTimeLimits<T>(
  { signal, reply, stallMs, totalMs }: Watched,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal.reason);
  const started = performance.now();
  let lastProgress = started;
  let characters = 0;
  const timer = setInterval(() => {
    const now = performance.now();
    if (reply && (reply.isThinking || reply.characters > characters)) {
      lastProgress = now;
      characters = reply.characters;
    }
    if (now - started >= totalMs) {
      const advice = "A higher --stall-timeout allows more";
      controller.abort(new TimedOut(`The reply did not end within ${totalMs / 1000} s. ${advice}`, "give_up"));
    } else if (now - lastProgress >= stallMs) {
      controller.abort(new TimedOut(`The server sent nothing for ${stallMs / 1000} s`, "retry"));
    }
  }, Math.min(1000, stallMs / 4));
  signal.addEventListener("abort", abort);
  try {
    return await work(controller.signal).finally(() => controller.signal.throwIfAborted());
  } finally {
    clearInterval(timer);
    signal.removeEventListener("abort", abort);
  }
}
