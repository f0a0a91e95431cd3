/** Real servers on loopback, with small real models. What they need is fetched into dist/tools/ once. */
import { join, resolve } from "node:path";
import { statOf } from "../../harness/sandbox/files.ts";
import { condaProgram, run } from "../programs.ts";

const [SMALL, LARGER] = ["SmolLM2-360M-Instruct", "SmolLM2-1.7B-Instruct"];
const OLLAMA_HOME = resolve("dist/tools/ollama-home");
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
  const model = own ? own.split("/").at(-1)! : `${SMALL}-Q8_0`;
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
    own ?? await smallGguf(),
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

/** conda-forge's llama.cpp has no converter from safetensors, and its Ollama does. */
async function smallGguf(): Promise<string> {
  const gguf = resolve("dist/tools/smollm2-360m-q8_0.gguf");
  if (statOf(gguf)) return gguf;
  await using server = await ollamaWith(SMALL, "q8_0");
  Deno.copyFileSync(/^FROM (\/.*)$/m.exec(server.modelfile)![1]!, gguf);
  return gguf;
}

/** conda-forge's Ollama uses the CPU's vector instructions, so it can run a larger model. It reports no cache hits. */
export function ollamaServer(): Promise<Server & { model: string }> {
  return ollamaWith(LARGER, "q4_K_M");
}

async function ollamaWith(name: string, precision: string): Promise<Server & { model: string; modelfile: string }> {
  const program = await condaProgram("ollama", "ollama=0.24.0=cpu*");
  // A slot for each arm, so that they do not evict each other's prefix.
  const settings = { OLLAMA_NO_CLOUD: "1", OLLAMA_NUM_PARALLEL: "4", OLLAMA_CONTEXT_LENGTH: "3072", HOME: OLLAMA_HOME };
  const env = (port: number): Record<string, string> => ({ ...settings, OLLAMA_HOST: `127.0.0.1:${port}` });
  const source = join(OLLAMA_HOME, name);
  Deno.mkdirSync(source, { recursive: true });
  const server = await serve(program, "/", (port) => ({ args: ["serve"], env: env(port) }));
  const ollama = (...args: string[]): ReturnType<typeof run> => run(program, args, env(server.port));
  const model = `${name}-${precision}`;
  try {
    if (!(await ollama("show", model)).ok) {
      for (const file of FILES) {
        const response = await fetch(`https://huggingface.co/HuggingFaceTB/${name}/resolve/main/${file}`);
        if (!response.ok) throw new Error(`Cannot download ${name}: ${response.status}`);
        await Deno.writeFile(join(source, file), response.body!);
      }
      const template = Deno.readTextFileSync(join(import.meta.dirname!, "tools.gotmpl"));
      Deno.writeTextFileSync(join(source, "Modelfile"), `FROM .\nTEMPLATE """${template}"""\n`);
      const made = await ollama("create", model, "-q", precision, "-f", join(source, "Modelfile"));
      if (!made.ok) throw new Error(`Cannot convert ${name}:\n${made.log}`);
    }
    return { ...server, model, modelfile: (await ollama("show", model, "--modelfile")).log };
  } catch (error) {
    await server[Symbol.asyncDispose]();
    throw error;
  } finally {
    Deno.removeSync(source, { recursive: true });
  }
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
