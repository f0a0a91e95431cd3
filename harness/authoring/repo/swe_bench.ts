/** Tasks from SWE-bench instances. The starting files come from a clone, or from each instance's own image. */
import { canonicalName } from "../../grading/test_reports.ts";
import { UsageError } from "../../input/errors.ts";
import type { RunContext } from "../../runners/run_context.ts";
import { DEFAULT_LIMITS } from "../../sandbox/environment.ts";
import { type Files, readFolder } from "../../sandbox/files.ts";
import { quoted } from "../../sandbox/shell.ts";
import { commitId } from "../../task/git.ts";
import { brief } from "../../text/shorten.ts";
import { type Builder, buildTask, type BuiltTask } from "./build.ts";
import { type Change, changeBetween, editsBetween, pathsOf } from "./change.ts";
import type { Draft } from "./draft.ts";
import { testPathsIn } from "./file_kinds.ts";
import { draftOf, originAt, type Repository } from "./from_commit.ts";
import { patched } from "./patch.ts";
import { PYTEST } from "./projects/python.ts";
import type { SecretFilter } from "./secret_filter.ts";
import type { Instance } from "./swe_bench_file.ts";
import { type TestLists, testListsOf } from "./test_runs.ts";

/** Where SWE-bench's images have the repository, and its Python. */
const TESTBED = "/testbed";
const TESTBED_PATH = "/opt/miniconda3/envs/testbed/bin";

export type InstanceSource = Omit<Repository, "repo"> & { readonly repo: string | undefined };

/** The prompt is the instance's own, unchanged. */
export async function taskFromInstance(
  instance: Instance,
  { source, builder }: { source: InstanceSource; builder: Builder },
): Promise<BuiltTask> {
  const image = source.image && imageFor(instance, source.image);
  const whole = source.repo === undefined
    ? await draftFromImage(instance, { ...source, image: image!, context: builder.context })
    : await draftFromClone(instance, { ...source, image, repo: source.repo });
  const test = source.test ? whole.project.test : onlyListedFiles(whole.project.test, instance);
  const draft = { ...whole, project: { ...whole.project, test } };
  const { lists, missing } = listedAmong(await testListsOf(draft, builder.context), instance);
  const turns = [{ prompt: { text: instance.problem_statement, thin: undefined }, change: draft.change }];
  const built = await buildTask({ draft, lists, turns, description: `SWE-bench's ${instance.instance_id}.` }, builder);
  const note = `Left out of PASS_TO_PASS, since they do not pass here: ${brief(missing.join(", "))}.`;
  return { ...built, notes: [...built.notes, ...missing.length > 0 ? [note] : []] };
}

/** The published images have "_1776_" for "__", which some registries refuse. */
export function imageFor({ instance_id }: Pick<Instance, "instance_id">, pattern: string): string {
  const id = instance_id.toLowerCase();
  return pattern.replaceAll("{instance_id}", /(^|\/)swebench\//.test(pattern) ? id.replaceAll("__", "_1776_") : id);
}

async function draftFromClone(instance: Instance, repository: Repository): Promise<Draft> {
  const commit = await commitId(repository.repo, instance.base_commit).catch(() => {
    throw new UsageError(`The clone lacks its base commit: ${instance.base_commit}. Is it from another repository?`);
  });
  const origin = await originAt(commit, repository);
  return await draftOf(changeOf(instance, { files: origin.files, secrets: repository.secrets }), {
    ...repository,
    origin,
  });
}

async function draftFromImage(
  instance: Instance,
  { image, context, setup, test, secrets }: InstanceSource & { image: string; context: RunContext },
): Promise<Draft> {
  const change = changeOf(instance, { files: await testbedOf(image, context), secrets });
  const project = { test: test ?? PYTEST, env: { PATH: TESTBED_PATH }, ...setup && { setup: [setup] } };
  return { change, project, origin: undefined, image, workdir: TESTBED, allowedSecrets: secrets.allowed };
}

/** With what the image has built there, and without the history, which holds the solution. */
async function testbedOf(image: string, { sandboxes, signal }: RunContext): Promise<Files> {
  const shell = await sandboxes.shell({ image, env: {}, mounts: [], ...DEFAULT_LIMITS });
  return await sandboxes.withFolder(new Map(), async (folder) => {
    const script = `cp -R ${TESTBED}/. /copy && cd /copy && find . -type l ! -exec test -e {} \\; -exec rm {} \\; &&
      find . \\( -name .git -o -name __pycache__ \\) -prune -exec rm -rf {} +`;
    const mounts = [{ source: folder, target: "/copy", writable: true }];
    const { exit, output } = await shell({ script, mounts, seconds: 600 }, signal);
    if (exit !== 0) throw new UsageError(`Cannot copy ${TESTBED} from ${image}: ${brief(output)}`);
    return readFolder(folder);
  });
}

/** The instance itself says which files are tests. */
function changeOf(
  { patch, test_patch }: Instance,
  { files, secrets }: { files: Files; secrets: SecretFilter },
): Change {
  // A patch may change a secret file, so it is applied to all the files.
  const withPatch = patched(files, { patch, name: "patch" });
  const before = secrets.apply(files);
  const solved = secrets.apply(withPatch);
  const after = secrets.apply(patched(withPatch, { patch: test_patch, name: "test_patch" }));
  const testPaths = testPathsIn(before);
  for (const path of pathsOf(editsBetween(before, solved))) testPaths.delete(path);
  for (const path of pathsOf(editsBetween(solved, after))) testPaths.add(path);
  return changeBetween(before, after, { testPaths });
}

/** A whole suite can take an hour. A file that the tests' patch adds is not there for the visible check. */
function onlyListedFiles(command: string, { FAIL_TO_PASS, PASS_TO_PASS }: Instance): string {
  if (!command.startsWith(PYTEST)) return command;
  const files = [...FAIL_TO_PASS, ...PASS_TO_PASS].flatMap((name) => /^(\S+\.py)::/.exec(name)?.[1] ?? []);
  if (files.length > 0) return `${command} $(ls -d -- ${[...new Set(files)].map(quoted).join(" ")} 2>/dev/null)`;
  throw new UsageError(
    `Its tests do not have pytest's names: ${brief(FAIL_TO_PASS[0] ?? "")}. Give a --test that reports them`,
  );
}

function listedAmong(found: TestLists, instance: Instance): { lists: TestLists; missing: string[] } {
  const unfair = [...found.leftOut].filter(([, reason]) => reason !== "varying").map(([name]) => name);
  const passing = new Set([...found.passing, ...unfair]);
  const namesFor = (listed: string): string[] => {
    // unittest writes "test_a (module.Class)".
    const name = canonicalName(listed).replace(/^(\w+) \(([\w.]+?)(\.\1)?\)$/, "$2.$1");
    if (passing.has(name)) return [name];
    // The published lists cut a name at its first space.
    return [...passing].filter((other) => other.startsWith(`${name} `));
  };
  const failing = instance.FAIL_TO_PASS.filter((listed) => namesFor(listed).length === 0);
  if (failing.length > 0) throw new UsageError(`Its patch does not make these pass here: ${brief(failing.join(", "))}`);
  const wanted = new Set([...instance.FAIL_TO_PASS, ...instance.PASS_TO_PASS].flatMap(namesFor));
  const isWanted = (name: string): boolean => wanted.has(name);
  return {
    lists: { ...found, passing: found.passing.filter(isWanted), goals: found.goals.filter(isWanted) },
    missing: instance.PASS_TO_PASS.filter((listed) => namesFor(listed).length === 0),
  };
}
