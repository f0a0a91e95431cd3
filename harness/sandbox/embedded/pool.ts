import pLimit from "p-limit";
import { bare, type Job, type Outcome } from "./job.ts";
import { CallMemo } from "./memo.ts";

/** One slow built-in, such as a huge sort, never lets the interpreter look at its clock. Its worker is ended instead. */
const GRACE_MS = 1500;
const WORKER = new URL(import.meta.url.endsWith(".ts") ? "./worker.ts" : "./worker.js", import.meta.url);

/** Runs JavaScript and TypeScript in QuickJS, on a few worker threads that start when they are first needed. */
export class EmbeddedSandbox {
  readonly #memo = new CallMemo();
  readonly #idle: Worker[] = [];
  readonly #limit = pLimit(Math.min(4, Math.max(1, navigator.hardwareConcurrency - 1)));

  /** One outcome for each piece of work, up to and including the first timeout. */
  run(job: Job, signal: AbortSignal): Promise<Outcome[]> {
    return this.#limit(async () => {
      signal.throwIfAborted();
      const known = job.work.map((work) => job.repeats ? this.#memo.get(work, job.files) : undefined);
      if (known.every((outcome) => outcome !== undefined)) return known;
      const worker = this.#idle.pop() ?? new Worker(WORKER, { type: "module" });
      let healthy = false;
      try {
        const outcomes = await collect(worker, job, signal);
        if (job.repeats) {
          outcomes.forEach((outcome, index) => this.#memo.add(job.work[index]!, { files: job.files, outcome }));
        }
        healthy = outcomes.at(-1)?.end !== "timeout";
        return outcomes;
      } finally {
        if (healthy) this.#idle.push(worker);
        else worker.terminate();
      }
    });
  }

  close(): void {
    for (const worker of this.#idle.splice(0)) worker.terminate();
  }
}

function collect(worker: Worker, job: Job, signal: AbortSignal): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let onAbort = (): void => {};
  return new Promise<Outcome[]>((resolve, reject) => {
    signal.addEventListener("abort", onAbort = () => reject(signal.reason));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`The embedded sandbox failed: ${event.message}`));
    };
    worker.onmessage = ({ data }: MessageEvent<Outcome | "started">) => {
      clearTimeout(timer);
      if (data === "started") {
        timer = setTimeout(() => resolve([...outcomes, bare({ end: "timeout" })]), job.seconds * 1000 + GRACE_MS);
      } else if (outcomes.push(data) === job.work.length || data.end === "timeout") resolve(outcomes);
    };
    // Only plain data crosses to a worker.
    const files = new Map([...job.files].map(([path, { bytes, executable }]) => [path, { bytes, executable }]));
    worker.postMessage({ ...job, files });
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", onAbort);
  });
}
