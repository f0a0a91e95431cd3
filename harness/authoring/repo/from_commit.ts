/** A task from one commit of a repository. */
import { relative, resolve } from "node:path";
import { UsageError } from "../../input/errors.ts";
import type { Files } from "../../sandbox/files.ts";
import { commitId, treeAt } from "../../task/git.ts";
import { brief } from "../../text/shorten.ts";
import { type Builder, buildTask, type BuiltTask } from "./build.ts";
import { type Change, changeBetween, pathsOf } from "./change.ts";
import type { Draft, Origin } from "./draft.ts";
import { isChore, isDoc, mayBeTest } from "./file_kinds.ts";
import { changedPaths, type Commit, commitAt, parentOf, requestOf, taggedVersion } from "./history.ts";
import { testedPrivateNames } from "./private_names.ts";
import { projectOf } from "./projects/detect.ts";
import type { GivenCommands } from "./projects/project.ts";
import { promptFor } from "./prompt.ts";
import type { SecretFilter } from "./secret_filter.ts";
import { testListsOf } from "./test_runs.ts";

export interface Repository extends GivenCommands {
  readonly repo: string;
  /** Where a task will be written. */
  readonly folder: string;
  readonly secrets: SecretFilter;
}

export interface CommitChoice {
  readonly commit?: string | undefined;
  readonly fix?: string | undefined;
  readonly prompt?: string | undefined;
}

const FIX_THE_TESTS = "Some of the tests fail. Fix the code so that they all pass.";

/** Without a `fix`, the goal is the tests that fail at `commit`. */
export async function taskFromChoice(choice: Repository & CommitChoice, builder: Builder): Promise<BuiltTask> {
  const { repo } = choice;
  const fix = choice.fix === undefined ? undefined : await commitAt(repo, choice.fix);
  const origin = await originAt(choice.commit ?? (fix ? parentOf(fix) : "HEAD"), choice);
  const before = choice.secrets.apply(origin.files);
  const change = changeBetween(before, fix ? await openFilesAt(fix.id, choice) : before);
  if (fix && pathsOf(change.solution).length === 0) {
    throw new UsageError(`${choice.fix} changes only tests, or nothing.\nName the commit that changes the code`);
  }
  const draft = await draftOf(change, { ...choice, origin });
  const lists = await testListsOf(draft, builder.context);
  const prompt = fix && choice.prompt === undefined
    ? promptFor(await requestOf(repo, fix), { change, hints: lists.hints })
    : { text: choice.prompt ?? FIX_THE_TESTS, thin: undefined };
  return await buildTask({ draft, lists, turns: [{ prompt, change }] }, builder);
}

/** Throws, before any test runs, if the commit does not change both tests and code, or tests its own helpers. */
export async function draftOfCommit(commit: Commit, repository: Repository): Promise<Draft> {
  const paths = await changedPaths(repository.repo, commit);
  if (!paths.some(mayBeTest)) throw new UsageError("It changes no test");
  const origin = await originAt(parentOf(commit), repository);
  const change = changeBetween(repository.secrets.apply(origin.files), await openFilesAt(commit.id, repository));
  if (change.tests.written.size === 0) throw new UsageError("It changes no test");
  if (pathsOf(change.solution).every((path) => isDoc(path) || isChore(path))) {
    throw new UsageError("It changes tests, but no code");
  }
  const helpers = testedPrivateNames(change);
  if (helpers.length > 0) {
    throw new UsageError(`Its tests call private helpers that it adds or alters: ${brief(helpers.join(", "))}`);
  }
  return await draftOf(change, { ...repository, origin });
}

/** Without the secret ones. */
export async function openFilesAt(revision: string, { repo, secrets }: Repository): Promise<Files> {
  return secrets.apply((await treeAt(repo, revision)).files);
}

export async function originAt(revision: string, { repo, folder }: Repository): Promise<Origin> {
  const commit = await commitId(repo, revision);
  const { files, unusable } = await treeAt(repo, commit);
  return { repo: relative(resolve(folder), resolve(repo)) || ".", commit, files, unusable: [...unusable.keys()] };
}

/** The tests run with the dependencies that the change leaves. */
export async function draftOf(
  change: Change,
  { origin, ...repository }: Repository & { origin: Origin },
): Promise<Draft> {
  const { repo, image } = repository;
  const versions = { own: await taggedVersion(repo, origin.commit), newest: await taggedVersion(repo, "HEAD") };
  const project = projectOf(change.after, { given: repository, versions });
  return { change, origin, image, project, allowedSecrets: repository.secrets.allowed };
}
