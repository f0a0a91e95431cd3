import { isAbsolute, join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { readYaml } from "../input/yaml.ts";
import { hash } from "../math/hash.ts";
import { DEFAULT_LIMITS, type Environment } from "../sandbox/environment.ts";
import { type Files, hashFiles, into, overlay, statOf, under } from "../sandbox/files.ts";
import { withoutSecrets } from "../sandbox/secret_files.ts";
import { filledIn, mountsOf } from "./environment.ts";
import { filesAt } from "./git.ts";
import type { LoadOptions } from "./load_options.ts";
import { playbookSchema, playbookThatWrites } from "./playbook.ts";
import { withFileRules } from "./rule_files.ts";
import { type TaskFile, taskSchema } from "./schema.ts";
import { allowedSecrets, withSecretsEmptied } from "./secrets.ts";
import { serversOf } from "./servers.ts";
import type { Task, TaskFolder } from "./task.ts";

export const TASK_FILE = /^task\.ya?ml$/i;

/** A task in our own format. */
export async function loadNativeTask(source: TaskFolder, options: LoadOptions): Promise<Task> {
  const spec = specOf(source);
  const { repo = "", commit = "", without = [] } = spec.from ?? {};
  const path = isAbsolute(repo) || repo.includes(":") ? repo : join(source.folder, repo);
  const base = spec.from && await filesAt(path, commit, { without });
  return nativeTask(source, { ...options, spec, base });
}

/** The same with no waiting, given the files that the task's `from` names as `base`. */
export function nativeTask(
  source: TaskFolder,
  options: LoadOptions & { spec?: TaskFile; base?: Files | undefined } = {},
): Task {
  const { spec = specOf(source), base = new Map() } = options;
  const part = (name: string): Files => under(source.files, entry(source, new RegExp(`^${name}$`, "i")) ?? name);
  const own = part("workspace");
  const allowed = options.keepsSecrets ? ["**"] : allowedSecrets(spec, { own, base });
  const start = withoutSecrets(overlay(base, own), allowed);
  const workspace = withFileRules(start.files, spec.constraints);
  // A setup can copy its files to /deps, which the model sees.
  const forSetup = withoutSecrets(spec.setup_files ? part("setup") : new Map(), allowed);
  const secretsLeftOut = [...new Set([...start.leftOut, ...forSetup.leftOut])];
  const setupFiles = forSetup.files.size > 0 ? overlay(workspace, forSetup.files) : workspace;
  const turns = spec.turns ?? [{ prompt: spec.prompt! }];
  const task = {
    name: source.name,
    tags: spec.tags,
    turns: turns.map(({ prompt }) => prompt),
    speakers: speakersOf(turns),
    systemPrompt: spec.system_prompt,
    tools: spec.tools,
    servers: serversOf(spec.servers ?? {}, {
      ...options,
      folder: source.folder,
      place: join(source.folder, "task.yaml"),
    }),
    wiki: spec.wiki,
    graph: spec.graph,
    checks: spec.checks,
    constraints: spec.constraints,
    ...spec.judged_rules && { judgedRules: spec.judged_rules },
    environment: environmentOf(spec, { ...options, folder: source.folder, setupFiles }),
    workspace,
    ...secretsLeftOut.length > 0 && { secretsLeftOut },
    solution: withSecretsEmptied(part("solution"), start.leftOut),
    solutionDeletes: spec.solution_deletes,
    hidden: into(part("hidden"), "hidden"),
  };
  const playbookFile = entry(source, /^playbook\.ya?ml$/i);
  const playbook = playbookFile
    ? readYaml(fileIn(source, playbookFile), playbookSchema(task))
    : playbookThatWrites(task, task.solution, { deletes: spec.solution_deletes });
  const hasSolution = task.solution.size > 0 || spec.solution_deletes;
  const reference = playbookFile ? "playbook" : hasSolution ? "solution" : "none";
  // Turns that are only text count as text, however they were typed.
  const plain = spec.turns?.every((turn) => Object.keys(turn).length === 1);
  return {
    ...task,
    playbook,
    reference,
    hash: hash(
      // What `allow_secrets` changes is in the files.
      JSON.stringify([{ ...spec, allow_secrets: undefined, ...plain && { turns: task.turns } }, playbook]),
      hashFiles(workspace),
      hashFiles(task.hidden),
      ...forSetup.files.size > 0 ? [hashFiles(forSetup.files)] : [],
    ),
  };
}

function speakersOf(
  turns: readonly { prompt: string; user?: string | undefined; new_conversation?: boolean | undefined }[],
): NonNullable<Task["speakers"]> {
  let last = "";
  return turns.map(({ user = last, new_conversation = false }) => {
    const opens = new_conversation || user !== last;
    last = user;
    return { user, opens };
  });
}

function specOf(source: TaskFolder): TaskFile {
  return readYaml(fileIn(source, entry(source, TASK_FILE)!), taskSchema);
}

function environmentOf(
  spec: TaskFile,
  options: LoadOptions & { folder: string; setupFiles: Files },
): Environment | undefined {
  if (spec.sandbox === "embedded") return undefined;
  const { folder, setupFiles } = options;
  const place = join(folder, "task.yaml");
  return {
    image: spec.image,
    env: filledIn(spec.env ?? {}, { ...options, place }),
    mounts: spec.mounts ? mountsOf(spec.mounts, { folder, place }) : [],
    setup: spec.setup && { script: spec.setup.join("\n"), files: setupFiles, dependsOn: spec.setup_files },
    workdir: spec.workdir,
    needs: spec.needs ?? [],
    memoryMiB: spec.limits?.memory_mb ?? DEFAULT_LIMITS.memoryMiB,
    seconds: spec.limits?.timeout ?? DEFAULT_LIMITS.seconds,
    // The binary's built-in tasks have no folder.
    folder: statOf(folder) && Deno.realPathSync(folder),
  };
}

/** The one file or folder at the top whose name matches. */
function entry({ files, folder }: TaskFolder, pattern: RegExp): string | undefined {
  const [first, second] = new Set(
    [...files.keys()].map((path) => path.split("/")[0]!).filter((name) => pattern.test(name)),
  );
  if (second) throw new UsageError(`${folder}: holds both ${first} and ${second}. Keep one`);
  return first;
}

function fileIn({ files, folder }: TaskFolder, path: string): { name: string; bytes: Uint8Array } {
  return { name: join(folder, path), bytes: files.get(path)?.bytes ?? new Uint8Array() };
}
