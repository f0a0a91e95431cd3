/**
 * Runs regular expressions that come from outside under a time limit. JavaScript's engine backtracks, so a short
 * pattern can take years on one sentence. A linear engine would lack look-arounds and back-references.
 */
import vm from "node:vm";
import { brief } from "./shorten.ts";

const BASE_LIMIT_MS = 2000;
/** The limit grows with the text, so that a sound pattern can scan a large file on a busy machine. */
const CHARACTERS_PER_MS = 2000;
const WORKER_START_MS = 60_000;
const WORKER_IDLE_MS = 1000;
/** The `timeout` of node:vm does nothing in the Deno of the offline binary. */
const VM_HAS_TIMEOUT = !Deno.version.deno.startsWith("1.");

/** Whether the pattern matches is not known. A caller must never take this for "no match". */
export class PatternTooSlow extends Error {
  constructor(pattern: string) {
    super(`the pattern ${brief(pattern, 80)} passed its limit. Simplify it: avoid a repeat inside a repeat`);
  }
}

export interface Matches {
  /** At most 1, unless the expression has the `g` flag. */
  readonly count: number;
  /** Where the last of them is. */
  readonly start: number;
  readonly end: number;
}

interface Search {
  readonly source: string;
  readonly flags: string;
  readonly text: string;
}

/** Throws `PatternTooSlow`. */
export function findMatches({ source, flags }: RegExp, text: string): Matches {
  const limit = BASE_LIMIT_MS + Math.round(text.length / CHARACTERS_PER_MS);
  const found = (VM_HAS_TIMEOUT ? searchInVm : searchInWorker)({ source, flags, text }, limit);
  if (!found) throw new PatternTooSlow(`/${source}/`);
  const [count, start, end] = found;
  return { count, start, end };
}

/** Throws `PatternTooSlow`. */
export function hasMatch(expression: RegExp, text: string): boolean {
  return findMatches(new RegExp(expression, expression.flags.replace("g", "")), text).count > 0;
}

type Found = [count: number, start: number, end: number];

/** Nothing if the engine ran out of stack. The worker gets this function as text, so it may use nothing outside it. */
function search({ source, flags, text }: Search): Found | undefined {
  const expression = new RegExp(source, flags);
  let found: Found = [0, 0, 0];
  try {
    for (const match of expression.global ? text.matchAll(expression) : [expression.exec(text)]) {
      if (match) found = [found[0] + 1, match.index!, match.index! + match[0].length];
    }
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return found;
}

let runner: { script: vm.Script; context: vm.Context } | undefined;

function searchInVm(job: Search, limit: number): Found | undefined {
  runner ??= { script: new vm.Script("run()"), context: vm.createContext({}) };
  runner.context.run = () => search(job);
  try {
    return runner.script.runInContext(runner.context, { timeout: limit });
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    runner.context.run = undefined;
  }
}

/** The first shared number is the worker's state. The other three are what it found. */
const STATE = { waiting: 0, running: 1, done: 2, failed: 3 };
let worker: Worker | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function searchInWorker(job: Search, limit: number): Found | undefined {
  const shared = new Int32Array(new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT));
  worker ??= startWorker();
  worker.postMessage({ job, shared });
  Atomics.wait(shared, 0, STATE.waiting, WORKER_START_MS);
  const deadline = performance.now() + limit;
  // The notice that it has started can arrive during this wait.
  while (Atomics.load(shared, 0) === STATE.running && performance.now() < deadline) {
    Atomics.wait(shared, 0, STATE.running, deadline - performance.now());
  }
  if (Atomics.load(shared, 0) !== STATE.done) {
    stopWorker();
    return undefined;
  }
  // An idle worker would keep the process from ending.
  clearTimeout(idleTimer);
  idleTimer = setTimeout(stopWorker, WORKER_IDLE_MS);
  return [shared[1]!, shared[2]!, shared[3]!];
}

function startWorker(): Worker {
  const code = `self.onmessage = ({ data: { job, shared } }) => {
    Atomics.store(shared, 0, ${STATE.running});
    Atomics.notify(shared, 0);
    const found = (${search})(job);
    if (found) shared.set(found, 1);
    Atomics.store(shared, 0, found ? ${STATE.done} : ${STATE.failed});
    Atomics.notify(shared, 0);
  };`;
  return new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
}

function stopWorker(): void {
  worker?.terminate();
  worker = undefined;
}
