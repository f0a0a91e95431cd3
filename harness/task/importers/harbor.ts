/** A Harbor (or Terminal-Bench 2) task folder. Its agent.timeout_sec is not read: `max_steps` limits the agent. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { messageOf, UsageError } from "../../input/errors.ts";
import { decodeText } from "../../input/files.ts";
import { checked } from "../../input/json.ts";
import { DEFAULT_LIMITS } from "../../sandbox/environment.ts";
import { type Files, hashFiles, under } from "../../sandbox/files.ts";
import { MAX_SCRIPT_BYTES, quoted } from "../../sandbox/shell.ts";
import { filledIn, imageName, variables } from "../environment.ts";
import type { LoadOptions } from "../load_options.ts";
import type { Task, TaskFolder } from "../task.ts";
import { UnsupportedTask } from "./imported.ts";

const env = variables.optional();
const shape = z.object({
  task: z.object({ name: z.string().min(1) }).optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
  verifier: z.object({ timeout_sec: z.number().positive().max(86_400).optional(), env }).optional(),
  solution: z.object({ env }).optional(),
  environment: z.object({
    docker_image: imageName.optional(),
    workdir: z.string().regex(/^\/[^:]+$/, "must be an absolute path below /").optional(),
    memory_mb: z.int().positive().optional(),
    memory: z.string().regex(/^\d+(\.\d+)?[GMK]$/i).optional(),
    network_mode: z.string().optional(),
    allow_internet: z.boolean().optional(),
    env,
  }).optional(),
});

/** Settings that would change what a result means if we ignored them, with the values that change nothing. */
const UNSUPPORTED: Readonly<Record<string, readonly unknown[]>> = {
  "steps": [],
  "agent.user": ["root", 0],
  "agent.network_mode": [],
  "verifier.user": ["root", 0],
  "verifier.network_mode": [],
  "verifier.environment": [],
  "verifier.environment_mode": ["shared"],
  "verifier.collect": [],
  "environment.os": ["linux"],
  "environment.gpus": [0],
  "environment.tpu": [],
  "environment.skills_dir": [],
  "environment.mcp_servers": [],
  "environment.healthcheck": [],
  "environment.network_mode": ["public", "no-network"],
};

export function harborTask({ name, folder, files }: TaskFolder, options: LoadOptions): Task {
  const read = (path: string): string => {
    if (!files.has(path)) throw new UsageError(`${join(folder, path)}: is missing. A Harbor task needs it`);
    return decodeText(files.get(path)!.bytes, join(folder, path)).replaceAll("\r\n", "\n");
  };
  const place = join(folder, "task.toml");
  const data = parseToml(read("task.toml"), place);
  refuseUnsupported(data, { files, place });
  const { task, metadata, verifier, solution, environment = {} } = checked<z.output<typeof shape>>(data, {
    shape,
    place,
  });
  if (!environment.docker_image) read("environment/Dockerfile");
  // Without a Dockerfile the folder is no build context, and Harbor copies it into the working folder.
  const added = files.has("environment/Dockerfile") ? new Map() : under(files, "environment");

  const prompt = read("instruction.md").replace(/^(\s*(#.*canary.*|<!--.*canary.*-->)[ \t]*(\n|$))+/i, "").trim();
  // A script that was saved on Windows does not run with its carriage returns.
  const withScript = (part: string, script: string): Files =>
    new Map([...under(files, part), [script, { bytes: Buffer.from(read(`${part}/${script}`)), executable: true }]]);
  const fill = (values: Record<string, string> | undefined): Record<string, string> =>
    filledIn(values ?? {}, { ...options, place });
  const oracle = files.has("solution/solve.sh")
    ? oracleScript(withScript("solution", "solve.sh"), fill(solution?.env))
    : undefined;
  const legacy = environment.memory &&
    parseFloat(environment.memory) * 1024 ** ("KMG".indexOf(environment.memory.at(-1)!.toUpperCase()) - 1);
  const steps = oracle ? [{ always: [{ name: "run_command", args: { command: oracle } }] }] : [];
  return {
    name: task?.name ?? name,
    hash: hashFiles(files),
    tags: ["harbor", metadata?.difficulty, metadata?.category, metadata?.tags].flat()
      .filter((tag) => typeof tag === "string").map((tag) => tag.toLowerCase()),
    turns: [prompt],
    checks: [{
      name: "reward",
      reward: withScript("tests", "test.sh"),
      env: fill(verifier?.env),
      timeout: verifier?.timeout_sec ?? 600,
    }],
    constraints: [],
    environment: {
      image: environment.docker_image ?? under(files, "environment"),
      fromImage: { workdir: environment.workdir, added },
      env: fill(environment.env),
      mounts: [],
      offline: (environment.network_mode ?? (environment.allow_internet === false && "no-network")) === "no-network",
      memoryMiB: environment.memory_mb ?? Math.ceil(legacy || DEFAULT_LIMITS.memoryMiB),
      seconds: 600,
    },
    workspace: new Map(),
    solution: new Map(),
    hidden: new Map(),
    playbook: { rules: [], turns: [{ prompt, steps, answer: { always: "Done." } }] },
    reference: oracle ? "playbook" : "none",
  };
}

function parseToml(text: string, place: string): Record<string, unknown> {
  if (text.length > 2 ** 21) throw new UsageError(`${place}:1: is larger than the limit of 2 MiB`);
  try {
    return parse(text, { maxDepth: 64 });
  } catch (error) {
    throw new UsageError(`${place}:${error instanceof TomlError ? error.line : 1}: ${messageOf(error).split("\n")[0]}`);
  }
}

function refuseUnsupported(data: Record<string, unknown>, { files, place }: { files: Files; place: string }): void {
  const key = Object.entries(UNSUPPORTED).find(([key, harmless]) => {
    const value = key.split(".").reduce<unknown>((table, part) => Object(table)[part], data);
    return value !== undefined && !harmless.includes(value) && !(Array.isArray(value) && value.length === 0);
  })?.[0];
  const file = [...files.keys()].find((path) =>
    /^(environment\/(docker-)?compose\.ya?ml|trajectory\.json)$/.test(path)
  );
  if (key ?? file) {
    throw new UnsupportedTask(`${place}: this task uses ${key ?? file}, which harnesslab does not support`);
  }
}

/** One command that puts the solution at /solution and runs it, or nothing if that would be too long. */
function oracleScript(solution: Files, env: Record<string, string>): string | undefined {
  const unpack = [...solution].map(([path, { bytes }]) =>
    `f=${quoted(`/solution/${path}`)}; mkdir -p "\${f%/*}"; echo ${
      Buffer.from(bytes).toString("base64")
    } | base64 -d > "$f"; chmod +x "$f"`
  );
  const settings = Object.entries({ DEBIAN_FRONTEND: "noninteractive", ...env }).map(([key, value]) =>
    `${key}=${quoted(value)}`
  );
  const script = [...unpack, `${settings.join(" ")} /solution/solve.sh`].join("\n");
  return script.length < MAX_SCRIPT_BYTES ? script : undefined;
}
