/** A real llama-server on loopback, with a small real model. What it needs is fetched into dist/tools/ once. */
import { join, resolve } from "node:path";
import { statOf } from "../../harness/sandbox/files.ts";
import { condaProgram, fail, run } from "../programs.ts";

const MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
const FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

export interface Server extends AsyncDisposable {
  readonly port: number;
}

/** Serves the GGUF file in HARNESSLAB_LIVE_MODEL with its own template, or else SmolLM2 with ours. */
export async function llamaServer(): Promise<Server & { model: string }> {
  const own = Deno.env.get("HARNESSLAB_LIVE_MODEL");
  const model = own ? own.split("/").at(-1)! : `${MODEL.split("/")[1]}-Q8_0`;
  const program = await condaProgram("llama-server", "llama.cpp=9222=cpu*");
  // The conversion does not record which pre-tokenizer the model needs.
  const template = own ? [] : [
    "--chat-template-file",
    join(import.meta.dirname!, "tools.jinja"),
    "--override-kv",
    "tokenizer.ggml.pre=str:smollm",
  ];
  const args = [
    "-m",
    own ?? await smolLm(),
    "--alias",
    model,
    "--ctx-size",
    "8192",
    "--parallel",
    "1",
    "--jinja",
    ...template,
  ];
  return {
    model,
    ...await serve(
      program,
      "/health",
      (port) => ({ args: [...args, "--host", "127.0.0.1", "--port", `${port}`], env: { OMP_WAIT_POLICY: "PASSIVE" } }),
    ),
  };
}

/** The model's publisher gives safetensors. conda-forge's llama.cpp has no converter, and its Ollama does. */
async function smolLm(): Promise<string> {
  const gguf = resolve("dist/tools/smollm2-360m-q8_0.gguf");
  if (statOf(gguf)) return gguf;
  const work = resolve("dist/tools/conversion");
  Deno.mkdirSync(join(work, "model"), { recursive: true });
  for (const name of FILES) {
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!response.ok) fail(`Cannot download ${MODEL}: ${response.status}. Set HARNESSLAB_LIVE_MODEL to a GGUF file`);
    await Deno.writeFile(join(work, "model", name), response.body!);
  }
  Deno.writeTextFileSync(join(work, "model/Modelfile"), "FROM .\n");
  const ollama = await condaProgram("ollama", "ollama=0.24.0=cpu*");
  const env = (port: number): Record<string, string> => ({
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_NO_CLOUD: "1",
    HOME: work,
  });
  await using server = await serve(ollama, "/", (port) => ({ args: ["serve"], env: env(port) }));
  const made = await run(
    ollama,
    ["create", "small", "-q", "q8_0", "-f", join(work, "model/Modelfile")],
    env(server.port),
  );
  const blob = /^FROM (\/.*)$/m.exec((await run(ollama, ["show", "small", "--modelfile"], env(server.port))).log)?.[1];
  if (!made.ok || !blob) throw new Error(`Cannot convert ${MODEL}:\n${made.log}`);
  Deno.renameSync(blob, gguf);
  Deno.removeSync(work, { recursive: true });
  return gguf;
}

/** Starts `program` on a free port, and waits until `path` answers. */
async function serve(program: string, path: string, options: (port: number) => Deno.CommandOptions): Promise<Server> {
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
