/** Runs a plugin's command in the system sandbox, one process for each episode, and talks to it in JSON lines. */
import { z } from "zod";
import type { ExtensionContext } from "../context/strategy.ts";
import { Inbox } from "../input/inbox.ts";
import { brief } from "../input/text.ts";
import { DEFAULT_LIMITS } from "../sandbox/environment.ts";
import type { Files } from "../sandbox/files.ts";
import { kill, spawn } from "../sandbox/programs.ts";
import { systemArguments } from "../sandbox/system.ts";
import type { Manifest } from "./manifest.ts";
import { fromPlugin, type Invoke, MAX_REQUESTS, pluginFault, serve } from "./protocol.ts";

/** For each answer. Longer than a module's, since it includes the start of an interpreter. */
const SECONDS = 30;
const MAX_LINE = 64 * 1024 * 1024;
const line = z.looseObject({ type: z.string() });

export function commandInvoker(
  name: string,
  { manifest, files, context }: { manifest: Manifest; files: Files; context: ExtensionContext },
): Invoke {
  let talk: Promise<Talk> | undefined;
  return async (input, signal) => {
    const say = await (talk ??= start(manifest, { files, context }));
    let message: unknown = { type: "step", strategy: name, ...input, options: context.options };
    for (let count = 0; count <= MAX_REQUESTS; count++) {
      const answer = fromPlugin(await say(message, signal), { schema: line, manifest });
      if (answer.type === "view") return answer.view;
      message = { type: "answer", ...await serve(answer, { manifest, context, signal }) };
    }
    throw pluginFault(manifest, `made more than ${MAX_REQUESTS} requests in one call`);
  };
}

/** Sends one line and waits for one. */
type Talk = (message: unknown, signal: AbortSignal) => Promise<unknown>;

/** The process works in a copy of the plugin's folder, and ends with the episode. */
function start(manifest: Manifest, { files, context }: { files: Files; context: ExtensionContext }): Promise<Talk> {
  return new Promise((resolve, reject) => {
    const running = context.sandboxes.withFolder(files, async (workspace) => {
      const options = { ...DEFAULT_LIMITS, secrets: [Deno.cwd()] };
      const child = spawn(
        "bwrap",
        systemArguments({ script: manifest.command!, workspace, apart: true, env: { PYTHONUNBUFFERED: "1" } }, options),
        "piped",
      );
      context.onEnd(async () => {
        kill(child, "SIGKILL");
        await running;
      });
      const { talk, drained } = conversation(child, manifest);
      resolve(talk);
      await Promise.all([child.status, drained]);
    }).catch(reject);
  });
}

function conversation(child: Deno.ChildProcess, manifest: Manifest): { talk: Talk; drained: Promise<unknown> } {
  const writer = child.stdin.getWriter();
  const watch = ({ lines, characters }: { lines: number; characters: number }): void => {
    if (lines > MAX_REQUESTS || characters > MAX_LINE) kill(child, "SIGKILL");
  };
  const answers = new Inbox(child.stdout, watch);
  const notes: Inbox = new Inbox(child.stderr, ({ characters }) => {
    notes.lines.splice(0, notes.lines.length - 4);
    watch({ lines: 0, characters });
  });
  const drained = Promise.all([answers.done, notes.done]).then(() => writer.close().catch(() => {}));

  let first = true;
  const talk: Talk = async (message, signal) => {
    // If it has died, the wait below says why.
    writer.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).catch(() => {});
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), SECONDS * 1000);
    await answers.wait(AbortSignal.any([signal, late.signal])).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    if (late.signal.aborted) throw pluginFault(manifest, `gave no answer within ${SECONDS} s. Flush each line`);
    // The sandbox prints one byte as it starts.
    const text = answers.lines.shift()?.slice(Number(first));
    first = false;
    if (!text) {
      kill(child, "SIGKILL");
      await notes.done;
      throw pluginFault(manifest, `ended: ${notes.lines.join(" ") || "it wrote an empty line, or none"}`);
    }
    try {
      return JSON.parse(text);
    } catch {
      throw pluginFault(manifest, `wrote a line that is not JSON: "${brief(text, 80)}". Print notes to stderr`);
    }
  };
  return { talk, drained };
}
