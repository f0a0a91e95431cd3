import { explain, pick, UsageError } from "../input/errors.ts";
import { type Invocation, parseArguments } from "./arguments.ts";
import { type CommandName, COMMANDS } from "./flags.ts";
import { tell } from "./output.ts";
import { explainRefusal } from "./scope.ts";
import { listenForStop } from "./stop_signals.ts";

interface CommandModule {
  run(invocation: Invocation): Promise<number>;
}

/** A command is loaded only when it runs. */
const LOADERS: Record<CommandName, () => Promise<CommandModule>> = {
  experiment: () => import("./experiment.ts"),
  cache: () => import("./cache.ts"),
  report: () => import("./report.ts"),
  compare: () => import("./compare.ts"),
  regrade: () => import("./regrade.ts"),
  replay: () => import("./replay.ts"),
  fork: () => import("./fork.ts"),
  analyze: () => import("./analyze.ts"),
  recompact: () => import("./recompact.ts"),
  protect: () => import("./protect.ts"),
  record: () => import("./record.ts"),
  agent: () => import("./agent.ts"),
  init: () => import("./init.ts"),
  doctor: () => import("./doctor.ts"),
  verify: () => import("./verify.ts"),
};

const INTERRUPTED = 130;

/** Runs one command, and turns however it ends into a message and an exit code. */
export async function execute(name: string, args: readonly string[]): Promise<number> {
  const interrupt = new AbortController();
  const onStop = (): void => interrupt.abort();
  let onCtrlC = onStop;
  const listening = listenForStop({ onCtrlC: () => onCtrlC(), onStop });
  try {
    const invocation = parseArguments(args, pick(COMMANDS, name, "command"));
    const command = await pick(LOADERS, name, "command")();
    await listening;
    const code = await command.run({
      ...invocation,
      signal: interrupt.signal,
      onInterrupt: (handler) => onCtrlC = handler,
    });
    return interrupt.signal.aborted ? INTERRUPTED : code;
  } catch (error) {
    if (interrupt.signal.aborted) return INTERRUPTED;
    const refusal = explainRefusal(error);
    const ours = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
    tell(`error: ${refusal ?? (ours ? error.stack : explain(error))}`);
    return refusal || error instanceof UsageError ? 2 : 1;
  }
}
