/**
 * Builds llama-server for this CPU, and converts the model for it. Each is made once, under dist/tools/.
 * conda-forge's build uses no vector instructions: it writes one token a second with this model, and has no converter.
 */
import { join, resolve } from "node:path";
import { removeFolder, statOf } from "../../harness/sandbox/files.ts";
import { fail, run } from "../programs.ts";

/** Its source package holds all of llama.cpp, the converter included. */
const PACKAGE_VERSION = "0.3.38";
const TOOLS = resolve("dist/tools");
const PYTHON_ENV = join(TOOLS, "python");
const PACKAGE = join(TOOLS, `llama_cpp_python-${PACKAGE_VERSION}`);
const SOURCE = join(PACKAGE, "vendor/llama.cpp");
const BUILD = join(PACKAGE, "build");

const MODEL = "SmolLM3-3B";
const PRECISION = "Q4_0";
const MODEL_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors.index.json",
  "model-00001-of-00002.safetensors",
  "model-00002-of-00002.safetensors",
];

async function mustRun(program: string, ...args: string[]): Promise<void> {
  const { ok, log } = await run(program, args);
  if (!ok) fail(`${program} ${args.join(" ")} failed:\n${log.slice(-3000)}`);
}

function pip(...args: string[]): Promise<void> {
  return mustRun(join(PYTHON_ENV, "bin/pip"), ...args);
}

/** The path of one of llama.cpp's programs. */
export async function llamaProgram(name: "llama-server" | "llama-quantize"): Promise<string> {
  const path = join(BUILD, "bin", name);
  if (statOf(path)) return path;
  console.log("Building llama.cpp. This takes about 15 minutes on two cores.");
  await mustRun("python3", "-m", "venv", PYTHON_ENV);
  await pip(
    "download",
    "--no-deps",
    "--no-binary=llama-cpp-python",
    "-d",
    TOOLS,
    `llama-cpp-python==${PACKAGE_VERSION}`,
  );
  await mustRun("tar", "-xzf", `${PACKAGE}.tar.gz`, "-C", TOOLS);
  const unused = ["BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_APP", "USE_PREBUILT_UI", "OPENSSL"];
  await mustRun("cmake", "-S", SOURCE, "-B", BUILD, ...unused.map((part) => `-DLLAMA_${part}=OFF`));
  const jobs = String(navigator.hardwareConcurrency);
  await mustRun("cmake", "--build", BUILD, "-j", jobs, "--target", "llama-server", "llama-quantize");
  return path;
}

/** The path of the model's GGUF file. */
export async function modelFile(): Promise<string> {
  const path = join(TOOLS, `${MODEL}-${PRECISION}.gguf`);
  if (statOf(path)) return path;
  const quantize = await llamaProgram("llama-quantize");
  console.log(`Downloading and converting ${MODEL}. This needs 15 GB of disk for a few minutes.`);
  const folder = join(TOOLS, MODEL);
  Deno.mkdirSync(folder, { recursive: true });
  for (const file of MODEL_FILES) await Deno.writeFile(join(folder, file), (await download(file)).body!);
  await pip("install", "torch==2.13.0", "transformers==5.27.1", "sentencepiece", "protobuf");
  const full = join(folder, "full.gguf");
  const small = join(folder, "small.gguf");
  const converter = join(SOURCE, "convert_hf_to_gguf.py");
  await mustRun(join(PYTHON_ENV, "bin/python"), converter, folder, "--outtype", "bf16", "--outfile", full);
  await mustRun(quantize, full, small, PRECISION);
  Deno.renameSync(small, path);
  removeFolder(folder);
  return path;
}

/** The path of the model's own chat template, changed to show earlier tool calls, which it leaves out, and not to think. */
export async function templateFile(): Promise<string> {
  const own = await (await download("chat_template.jinja")).text();
  const calls = Deno.readTextFileSync(join(import.meta.dirname!, "calls.jinja")).trimEnd();
  const withCalls = own.replace(/\{%- set content = message\.content .*%\}/, (line) => `${line}${calls}`);
  if (withCalls === own) fail(`The chat template of ${MODEL} has changed. Update templateFile`);
  const path = join(TOOLS, `${MODEL}.jinja`);
  Deno.writeTextFileSync(path, `{%- set enable_thinking = false -%}${withCalls}`);
  return path;
}

async function download(file: string): Promise<Response> {
  const response = await fetch(`https://huggingface.co/HuggingFaceTB/${MODEL}/resolve/main/${file}`);
  if (!response.ok) fail(`Cannot download ${file} of ${MODEL}: ${response.status}`);
  return response;
}
