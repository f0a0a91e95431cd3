/** Runs a plugin's command in the system sandbox, one process for each episode, and talks to it in JSON lines. */
import { z } from "zod";
import type { ExtensionContext } from "../context/strategy.ts";
import { DEFAULT_LIMITS } from "../sandbox/environment.ts";
import type { Files } from "../sandbox/files.ts";
import { LineProcess } from "../sandbox/line_process.ts";
import { systemShell } from "../sandbox/system.ts";
import { brief } from "../text/shorten.ts";
import type { Manifest } from "./manifest.ts";
import { fromPlugin, type Invoke, MAX_REQUESTS, pluginFault, serve } from "./protocol.ts";

/** For each answer. Longer than a module's, since it includes the start of an interpreter. */
const SECONDS = 30;
const line = z.looseObject({ type: z.string() });

export function commandInvoker(
  name: string,
  { manifest, files, context }: { manifest: Manifest; files: Files; context: ExtensionContext },
): Invoke {
  let talk: Talk | undefined;
  return async (input, signal) => {
    const say = talk ??= start(manifest, { files, context });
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
function start(manifest: Manifest, { files, context }: { files: Files; context: ExtensionContext }): Talk {
  const shell = systemShell({ ...DEFAULT_LIMITS, secrets: [Deno.cwd()] });
  const process = new LineProcess((streams, signal) =>
    context.sandboxes.withFolder(
      files,
      (workspace) =>
        shell({ script: manifest.command!, workspace, env: { PYTHONUNBUFFERED: "1" }, ...streams }, signal),
    )
  );
  context.onEnd(() => process.stop());
  return async (message, signal) => {
    process.send(JSON.stringify(message));
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), SECONDS * 1000);
    const text = await process.next(AbortSignal.any([signal, late.signal])).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    if (late.signal.aborted) throw pluginFault(manifest, `gave no answer within ${SECONDS} s. Flush each line`);
    if (text === "") throw pluginFault(manifest, "wrote an empty line");
    if (text === undefined) throw pluginFault(manifest, `ended: ${await process.ended}`);
    try {
      return JSON.parse(text);
    } catch {
      throw pluginFault(manifest, `wrote a line that is not JSON: "${brief(text, 80)}". Print notes to stderr`);
    }
  };
}
