/** When a command is to stop: at a signal, or when a launcher that the user started it with has been killed. */
import { fstatSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ProcessWatch, startProcessWatch } from "../sandbox/process_watch.ts";
import { hostVariable } from "../sandbox/programs.ts";

const POLL_MS = 250;
const ECHO_MS = 200;

interface Link {
  readonly child: number;
  readonly launcher: number;
}

/** Signals are heard at once. The promise says when the launchers are watched too. */
export async function listenForStop({ onCtrlC, onStop }: { onCtrlC(): void; onStop(): void }): Promise<void> {
  const launcher = Number(hostVariable("HARNESSLAB_LAUNCHER"));
  Deno.addSignalListener("SIGINT", launcher ? withoutEchoes(onCtrlC) : onCtrlC);
  if (Deno.build.os === "windows") return;
  Deno.addSignalListener("SIGTERM", onStop);
  const ignoresHangUp = looksLikeNohup();
  let hasHungUp = false;
  Deno.addSignalListener("SIGHUP", () => ignoresHangUp ? hasHungUp = true : onStop());
  // npm's own processes end at a hang-up, even under nohup.
  const onLauncherEnd = (): void => void (hasHungUp || onStop());

  // Our own launcher gives its id, so its end is seen even if it comes before this does.
  if (launcher) setInterval(() => Deno.ppid === launcher || onStop(), POLL_MS);
  const watch = startProcessWatch();
  if (watch) void launcherEnd(watch, await launcherChain(watch)).then(onLauncherEnd);
}

/**
 * A terminal sends Ctrl-C both to this process and to the launcher. The launcher passes it on, since it cannot tell it
 * from a signal that was sent to it alone.
 */
export function withoutEchoes(onCtrlC: () => void): () => void {
  let last = -Infinity;
  return () => {
    if (performance.now() - last < ECHO_MS) return;
    onCtrlC();
    last = performance.now();
  };
}

/** Node and `deno task` do not pass on that a signal is ignored. nohup also leaves no terminal, and sends the output to a file. */
function looksLikeNohup(): boolean {
  if (Deno.stdout.isTerminal() || Deno.stderr.isTerminal()) return false;
  const output = fstatSync(1);
  return !output.isFIFO() && !output.isSocket();
}

/** What started the outermost launcher, such as the user's shell, is not in the chain: it is free to end. */
async function launcherChain(watch: ProcessWatch): Promise<Link[]> {
  const links: Link[] = [];
  for (let child = Deno.pid;;) {
    const launcher = await watch.parent(child);
    if (!launcher || !isLauncher(await watch.commandWords(launcher))) return links;
    links.push({ child, launcher });
    child = launcher;
  }
}

/** A launcher waits for its child, so a new parent means that it was killed. */
async function launcherEnd(watch: ProcessWatch, links: readonly Link[]): Promise<void> {
  while (true) {
    await sleep(POLL_MS);
    for (const { child, launcher } of links) {
      const parent = await watch.parent(child);
      if (parent && parent !== launcher) return;
    }
  }
}

export function isLauncher([program = "", ...args]: readonly string[]): boolean {
  // npm puts a title in place of its command line.
  if (/^npm (exec|run|start|test)\b/.test([program, ...args].join(" "))) return true;
  const [first = "", second = ""] = args;
  const name = basename(program);
  const operands = args.filter((arg) => !arg.startsWith("-"));
  if (name === "deno") {
    return operands[0] === "task" || /^scripts\/launch\.ts$|\.harnesslab\/bundle\/launch\.js$/.test(operands[1] ?? "");
  }
  if (name === "node") return /(^|\/)(harnesslab(\.js)?|deno|deno\/bin\.cjs)$/.test(first);
  // npm runs a command through a shell. With `&`, that shell may not wait.
  return name === "sh" && first === "-c" && /^["']?(deno|harnesslab)\b/.test(second) &&
    !/(?<![&>])&(?!&)/.test(args.join());
}
