/** The worker thread of the embedded sandbox. It posts one outcome for each piece of work, and stops at a timeout. */
import { interpret, loadQuickJS } from "./interpreter.ts";
import { bare, type Job, type Outcome } from "./job.ts";

const port = globalThis as unknown as {
  onmessage: (event: MessageEvent<Job>) => void;
  postMessage: (message: Outcome | "started") => void;
};
let loading = loadQuickJS();

port.onmessage = async ({ data: job }) => {
  for (const work of job.work) {
    const quickJS = await loading;
    port.postMessage("started");
    let outcome: Outcome;
    try {
      outcome = interpret(quickJS, { ...job, work });
    } catch {
      outcome = bare({ end: "crashed", message: "out of memory or stack" });
      loading = loadQuickJS();
    }
    port.postMessage(outcome);
    if (outcome.end === "timeout") return;
  }
};
