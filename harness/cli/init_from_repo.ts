/** `init` with a repository or with SWE-bench instances. */
import { join, relative, resolve } from "node:path";
import type { Builder } from "../authoring/repo/build.ts";
import { Collection } from "../authoring/repo/collection.ts";
import { type CommitChoice, taskFromChoice } from "../authoring/repo/from_commit.ts";
import { mineChains, mineCommits } from "../authoring/repo/mine.ts";
import { readOwnRules } from "../authoring/repo/rules/own.ts";
import { accountInWords } from "../authoring/repo/rules/untested.ts";
import { SecretFilter } from "../authoring/repo/secret_filter.ts";
import { imageFor, taskFromInstance } from "../authoring/repo/swe_bench.ts";
import { readInstances } from "../authoring/repo/swe_bench_file.ts";
import { attemptIn } from "../experiment/mock_episode.ts";
import { UsageError } from "../input/errors.ts";
import { hash } from "../math/hash.ts";
import { withRunContext } from "../runners/run_context.ts";
import { secretsNote } from "../sandbox/secret_files.ts";
import { commitId } from "../task/git.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { REAL_BUDGET, schemaFile, showCollection, writeTask } from "./init_output.ts";
import { tell } from "./output.ts";
import { narrowScope } from "./scope.ts";

interface Flags extends CommitChoice {
  readonly from_repo?: string;
  readonly swe_bench?: string;
  readonly mine?: number;
  readonly chain?: number;
  readonly rules?: string;
  readonly setup?: string;
  readonly test?: string;
  readonly image?: string;
  readonly network?: string;
}

const MAX_CHAIN = 100;

export async function initFromRepo(folder: string, { values, signal }: Invocation): Promise<number> {
  const flags = values as Flags;
  checkFlags(flags);
  const image = flags.image && imageFor({ instance_id: "any" }, flags.image);
  const access = accessOf(flags, configOf(image ? { image } : {}));
  narrowScope({ programs: image ? ["git", "podman", "docker"] : ["git", "bwrap"] });
  const own = flags.rules === undefined ? undefined : readOwnRules(flags.rules, { turns: flags.chain ?? 1 });
  for (const line of own ? accountInWords(own, flags.rules!) : []) tell(line);

  await withRunContext({ signal, ...access }, async (context) => {
    const builder = { context, attempt: attemptIn(context), ownRules: own };
    const secrets = new SecretFilter(access.allowedSecrets ?? []);
    const job = { flags, builder, secrets };
    try {
      if (flags.swe_bench) await fromInstances(folder, job);
      else if (flags.mine ?? flags.chain) await fromHistory(folder, job);
      else await fromOneCommit(folder, job);
    } finally {
      // Also after a failure, which a missing file may have caused.
      const remedy = "make the tasks again with --allow-secrets PATH";
      if (secrets.leftOut.size > 0) tell(secretsNote([...secrets.leftOut].sort(), remedy));
    }
  });
  return 0;
}

function checkFlags(flags: Flags): void {
  for (const [name, most] of [["mine", Infinity], ["chain", MAX_CHAIN]] as const) {
    const value = flags[name];
    if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= most)) continue;
    throw new UsageError(`--${name} must be a whole number from 1${most === Infinity ? " up" : ` to ${most}`}`);
  }
  const many = flags.swe_bench ? "swe-bench" : flags.chain ? "chain" : flags.mine ? "mine" : undefined;
  const excluded = flags.swe_bench ? ["fix", "prompt", "commit", "chain"] as const : ["fix", "prompt"] as const;
  const clash = many && excluded.find((name) => flags[name] !== undefined);
  if (clash) throw new UsageError(`--${clash} does not go with --${many}. Leave one out`);
  if (flags.swe_bench && !flags.from_repo && !flags.image) {
    throw new UsageError(
      "An instance needs its files. Add --from-repo CLONE, or --image with {instance_id} in its name",
    );
  }
}

interface Job {
  readonly flags: Flags;
  readonly builder: Builder;
  readonly secrets: SecretFilter;
}

async function fromOneCommit(folder: string, { flags, builder, secrets }: Job): Promise<void> {
  const { files, notes } = await taskFromChoice({ ...flags, repo: flags.from_repo!, folder, secrets }, builder);
  const advice = flags.prompt
    ? []
    : ["Read the prompt in task.yaml: it must tell the agent all that the tests require."];
  writeTask(folder, { files, notes: [...notes, ...advice], runFlags: [REAL_BUDGET] });
}

async function fromHistory(folder: string, job: Job): Promise<void> {
  const { flags, builder, secrets } = job;
  const repository = { ...flags, repo: flags.from_repo!, folder: join(folder, "task"), secrets };
  const collection = collectionIn(folder, job, await commitId(repository.repo, flags.commit ?? "HEAD"));
  const mining = {
    repository,
    builder: { ...builder, unreliable: collection.unreliable },
    collection,
    count: flags.mine ?? 1,
  };
  await (flags.chain ? mineChains(mining, flags.chain) : mineCommits(mining));
  showCollection(collection, { wanted: mining.count, unit: "commit" });
}

async function fromInstances(folder: string, job: Job): Promise<void> {
  const { flags, builder, secrets } = job;
  const instances = readInstances(flags.swe_bench!);
  const source = { ...flags, repo: flags.from_repo, folder: join(folder, "task"), secrets };
  if (source.repo) await commitId(source.repo, "HEAD");
  const collection = collectionIn(folder, job, "");
  const wanted = flags.mine ?? Infinity;
  for (const instance of instances) {
    if (collection.tasks.length >= wanted) break;
    const id = instance.instance_id;
    const work = async (): Promise<object> => collection.add(id, await taskFromInstance(instance, { source, builder }));
    await collection.tryOnce(id, { label: id, work });
  }
  showCollection(collection, { wanted, unit: "instance" });
}

function collectionIn(folder: string, { flags, builder, secrets }: Job, head: string): Collection {
  const { from_repo, commit, chain, setup, test, image, network = "none" } = flags;
  const repo = from_repo && relative(resolve(folder), resolve(from_repo));
  const settings = hash(
    JSON.stringify([repo, commit, chain, setup, test, image, builder.ownRules ?? [], ...secrets.allowed]),
  );
  const { signal } = builder.context;
  const hasNetwork = network !== "none";
  return new Collection(folder, { settings, head, extraFiles: schemaFile(), hasNetwork, signal, tell });
}
