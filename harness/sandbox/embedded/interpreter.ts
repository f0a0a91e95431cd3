import { posix } from "node:path";
import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSWASMModule, Scope } from "quickjs-emscripten-core";
import { messageOf } from "../../input/errors.ts";
import { cut } from "../../text/shorten.ts";
import type { FileData } from "../file_data.ts";
import { fileOf, type Files, textOf } from "../files.ts";
import { insidePath } from "../workspace.ts";
import { EXTRAS, PRELUDE } from "./guest.ts";
import { type Ending, MAX_OUTPUT, MEMORY_MIB, type Outcome, type Work } from "./job.ts";
import { resolveModule, sourceOf } from "./modules.ts";

const SCRIPT = "<code>.ts";
const PAGES_PER_MIB = 16;
const MAX_WRITTEN = 32 * 1024 * 1024;
const MAX_WRITES = 2000;

export function loadQuickJS(): Promise<QuickJSWASMModule> {
  // The library keeps views of its memory that growing would detach. Pages that are never touched cost nothing.
  const pages = MEMORY_MIB * PAGES_PER_MIB;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  // An interpreter that ran out of memory prints a failed assertion as it is freed. The outcome already says so.
  const emscriptenModule = { wasmMemory, printErr: (): void => {} };
  return newQuickJSWASMModuleFromVariant(newVariant(variant as never, { wasmMemory, emscriptenModule }));
}

/** Runs one piece of work in an interpreter of its own. If this throws, `quickJS` is broken and must be replaced. */
export function interpret(quickJS: QuickJSWASMModule, job: { files: Files; work: Work; seconds: number }): Outcome {
  const { work } = job;
  const host = new Host(job.files);
  if (work.kind === "script") host.files.set(SCRIPT, fileOf(work.code));
  const deadline = performance.now() + job.seconds * 1000;
  let late = false;
  let failure: string | undefined;

  Scope.withScope((scope) => {
    const runtime = scope.manage(quickJS.newRuntime());
    runtime.setMaxStackSize(256 * 1024);
    runtime.setInterruptHandler(() => late ||= performance.now() > deadline);
    runtime.setModuleLoader(
      (name) => sourceOf(host.lookUp, name),
      (base, name) => resolveModule(host.lookUp, base, name),
    );
    const vm = scope.manage(runtime.newContext());
    const ask = scope.manage(vm.newFunction("host", (request) => vm.newString(host.answer(vm.getString(request)))));
    const prelude = scope.manage(vm.unwrapResult(vm.evalCode(PRELUDE, "<sandbox>", { type: "global" })));
    const run = scope.manage(vm.unwrapResult(vm.callFunction(prelude, vm.undefined, ask)));
    const order = JSON.stringify(work.kind === "script" ? { kind: "script", path: SCRIPT } : work);
    scope.manage(vm.callFunction(run, vm.undefined, scope.manage(vm.newString(order))));
    const { error } = scope.manage(runtime.executePendingJobs());
    if (error) failure = late ? String(vm.dump(error)?.stack) : "out of memory";
  });

  const unfinished = failure ?? "it waits for a promise that never settles";
  const ending: Ending = late
    ? { end: "timeout", message: host.ending && "message" in host.ending ? host.ending.message : failure ?? "" }
    : host.ending ?? { end: "crashed", message: unfinished };
  return {
    ...ending,
    output: host.output,
    dropped: host.dropped,
    writes: host.writes,
    inputs: host.inputs && [...host.inputs],
  };
}

/** Everything that sandboxed code can ask for. It works on a copy of the job's files, in memory. */
class Host {
  readonly files;
  readonly writes: [string, string | null][] = [];
  inputs: Set<string> | null = new Set();
  output = "";
  dropped = 0;
  ending: Ending | undefined;
  #written = 0;

  constructor(files: Files) {
    this.files = new Map(files);
  }

  readonly lookUp = (path: string): FileData | undefined => {
    this.inputs?.add(path);
    return this.files.get(path);
  };

  /** Requests and answers are JSON. What this throws is thrown in the sandbox. */
  answer(request: string): string {
    const [operation, ...args]: unknown[] = JSON.parse(request);
    try {
      return JSON.stringify(this.#perform(operation, args) ?? null);
    } catch (error) {
      throw new Error(messageOf(error));
    }
  }

  #perform(operation: unknown, [first, ...rest]: unknown[]): unknown {
    switch (operation) {
      case "extras":
        return EXTRAS;
      case "end":
        return void (this.ending = endingOf(first));
      case "print": {
        const kept = this.dropped > 0 ? "" : cut(String(first), MAX_OUTPUT - this.output.length);
        this.output += kept;
        return void (this.dropped += String(first).length - kept.length);
      }
      case "read": {
        const file = this.lookUp(insidePath(String(first)));
        if (!file) throw new Error(`ENOENT: no such file: ${first}`);
        return textOf(file);
      }
      case "exists":
        return !!this.lookUp(insidePath(String(first))) || this.#list(String(first)).length > 0;
      case "list":
        return this.#list(String(first));
      case "write":
        return this.#write(insidePath(String(first)), rest[0] === null ? null : String(rest[0]));
      case "encode":
        return [...new TextEncoder().encode(String(first))];
      case "decode":
        return new TextDecoder().decode(Uint8Array.from(Array.isArray(first) ? first : []));
      case "path": {
        const name = (["join", "dirname", "basename", "extname", "normalize"] as const).find((n) => n === first);
        return name && posix[name](...rest.map(String) as [string]);
      }
    }
  }

  #list(folder: string): string[] {
    this.inputs = null;
    const prefix = insidePath(folder).replace(/.$/, "$&/");
    const inside = [...this.files.keys()].filter((path) => path.startsWith(prefix) && path !== SCRIPT);
    return [...new Set(inside.map((path) => path.slice(prefix.length).split("/")[0]!))].sort();
  }

  #write(path: string, text: string | null): void {
    this.#written += text?.length ?? 0;
    if (this.#written > MAX_WRITTEN || this.writes.length >= MAX_WRITES) {
      throw new Error(`One run can write at most ${MAX_WRITES} times and 32 MiB`);
    }
    if (text !== null) this.files.set(path, fileOf(text));
    else if (this.lookUp(path)) this.files.delete(path);
    else throw new Error(`ENOENT: no such file: ${path}`);
    this.writes.push([path, text]);
  }
}

/** The sandboxed code can forge this report, so nothing in it is trusted to have its type. */
function endingOf(report: unknown): Ending {
  const { end, json, names, message } = Object(report);
  // Frames of the prelude mean nothing to the model.
  const text = cut(String(message), 2000).split("\n").filter((line) =>
    !/^ +at .*(<sandbox>|<input>|\(native\))/.test(line)
  )
    .slice(0, 12).join("\n").trim();
  if (end === "returned") return { end, json: String(json) };
  if (end === "threw" && Array.isArray(names)) return { end, names: names.map(String), message: text };
  return { end: "crashed", message: message === "null" ? "out of memory" : text };
}
