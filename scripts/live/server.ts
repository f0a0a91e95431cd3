/** A real server on loopback, with a small real model. */
import { basename } from "node:path";
import type { TokenCounts } from "../../harness/agent/seams.ts";
import { llamaProgram, modelFile, templateFile } from "./setup.ts";

export interface Server extends AsyncDisposable {
  readonly backend: string;
  readonly model: string;
  readonly url: string;
}

type Process = AsyncDisposable & { readonly port: number };

/** Serves the GGUF file in HARNESSLAB_LIVE_MODEL as it is, or else SmolLM3. */
export async function llamaServer(): Promise<Server> {
  const own = Deno.env.get("HARNESSLAB_LIVE_MODEL");
  const file = own ?? await modelFile();
  const template = own ? [] : ["--chat-template-file", await templateFile()];
  const model = ["--model", file, "--alias", basename(file, ".gguf"), "--jinja", ...template];
  const size = ["--ctx-size", "32768", "--parallel", "1"];
  const server = await serve(await llamaProgram("llama-server"), "/health", (port) => ({
    args: [...model, ...size, "--metrics", "--host", "127.0.0.1", "--port", `${port}`],
  }));
  return { ...server, backend: "llamacpp", model: "default", url: `http://127.0.0.1:${server.port}/v1` };
}

/** The tokens of every request so far, by the server's own counters. */
export async function tokensServed({ url }: Server): Promise<TokenCounts> {
  const metrics = await (await fetch(new URL("/metrics", url))).text();
  const counter = (name: string): number => Number(metrics.match(new RegExp(`^llamacpp:${name} (.+)$`, "m"))?.[1]);
  const cached = counter("prompt_tokens_cached_total");
  return { prompt: counter("prompt_tokens_total") + cached, cached, output: counter("tokens_predicted_total") };
}

/** Starts `program` on a free port, and waits until `path` answers. */
async function serve(program: string, path: string, options: (port: number) => Deno.CommandOptions): Promise<Process> {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  listener.close();
  const child = new Deno.Command(program, { ...options(port), stdin: "null", stdout: "null", stderr: "null" }).spawn();
  let alive = true;
  const exit = child.status.then(() => void (alive = false));
  const stop = (): Promise<void> => (alive && child.kill(), exit);
  for (let tries = 0; tries < 600 && alive; tries++) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.ok) return { port, [Symbol.asyncDispose]: stop };
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  await stop();
  throw new Error(`${program} did not start`);
}
