/**
 * Runs a plugin's module in the embedded sandbox. Nothing there can wait for the host, so a call that asks for something
 * ends, and runs again from the start with the answer. The sandbox has no clock or chance, so it takes the same path.
 */
import { z } from "zod";
import type { ExtensionContext } from "../context/strategy.ts";
import type { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import { fileOf, type Files } from "../sandbox/files.ts";
import type { Manifest } from "./manifest.ts";
import { fromPlugin, type Invoke, MAX_REQUESTS, pluginFault, SECONDS, serve } from "./protocol.ts";

const DRIVER = "<driver>.js";

function driverFor(entry: string): string {
  return `import * as plugin from ${JSON.stringify(`./${entry}`)};
export const exported = () => Object.keys(plugin);
export const invoke = (name, member, input, answers) => new Promise((resolve, reject) => {
  const request = (request) => {
    if (answers.length === 0) return new Promise(() => resolve({ request, stack: new Error().stack }));
    const { value, error } = answers.shift();
    return error === undefined ? Promise.resolve(value) : Promise.reject(new Error(error));
  };
  const context = {
    ...input,
    ask: (messages) => request({ type: "ask", messages }),
    listFiles: () => request({ type: "list_files" }),
    readFile: (path) => request({ type: "read_file", path }),
    writeFile: (path, content) => request({ type: "write_file", path, content }),
  };
  const run = async () => member ? plugin[name][member]?.(context) : plugin[name](context);
  run().then((value) => resolve({ value, state: context.state }), reject);
});`;
}

const step = z.object({
  request: z.unknown().optional(),
  stack: z.string().optional(),
  value: z.unknown().optional(),
  state: z.unknown().optional(),
});

export class PluginModule {
  readonly #files: Files;

  /** `folder` is put before the file names in messages. */
  constructor(readonly manifest: Manifest, readonly source: { readonly folder: string; readonly files: Files }) {
    this.#files = new Map([...source.files, [DRIVER, fileOf(driverFor(manifest.entry!))]]);
  }

  /** Calls the export `name`, or the `member` of it. Calls with the same `memory` share their `state`. */
  invoker(
    name: string,
    { context, member, memory = {} }: { context: ExtensionContext; member?: string; memory?: { state?: unknown } },
  ): Invoke {
    const { manifest } = this;
    return async (input, signal) => {
      const answers: unknown[] = [];
      while (answers.length <= MAX_REQUESTS) {
        const args = [name, member ?? null, { ...input, options: context.options, state: memory.state ?? {} }, answers];
        const { request, stack = "", value, state } = fromPlugin(
          await this.call("invoke", { args, sandbox: context.sandboxes.embedded, signal }),
          { schema: step, manifest },
        );
        if (request === undefined) return (memory.state = state, value);
        answers.push(await serve(request, { manifest, context, signal, place: this.#placeIn(stack) }));
      }
      throw pluginFault(manifest, `made more than ${MAX_REQUESTS} requests in one call`);
    };
  }

  /** Calls a function of the driver. */
  async call(
    name: "invoke" | "exported",
    { args, sandbox, signal }: { args: unknown[]; sandbox: EmbeddedSandbox; signal: AbortSignal },
  ): Promise<unknown> {
    const job = { files: this.#files, work: [{ kind: "call" as const, path: DRIVER, name, args }], seconds: SECONDS };
    const outcome = (await sandbox.run(job, signal))[0]!;
    if (outcome.end === "returned") return JSON.parse(outcome.json);
    const { message = "" } = outcome;
    const what = outcome.end === "timeout"
      ? `did not return within ${SECONDS} s`
      : `failed with ${message.split("\n")[0]}`;
    throw pluginFault(
      this.manifest,
      `${what}${this.#placeIn(message) || ` in ${this.source.folder}/${this.manifest.entry}`}`,
    );
  }

  /** The first frame of `stack` that is in the plugin's own code. */
  #placeIn(stack: string): string {
    const frames = [...stack.matchAll(/([^\s():]+):(\d+)(?::\d+)?\)?$/gm)];
    const frame = frames.find(([, path]) => path !== DRIVER && this.#files.has(path!));
    return frame ? ` at ${this.source.folder}/${frame[1]}:${frame[2]}` : "";
  }
}
