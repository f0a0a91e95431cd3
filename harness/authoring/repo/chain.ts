/** One task from several commits, each a turn of one conversation. */
import { applyPatch, structuredPatch } from "diff";
import { UsageError } from "../../input/errors.ts";
import type { FileData } from "../../sandbox/file_data.ts";
import { fileOf, type Files, sameBytes, textOf } from "../../sandbox/files.ts";
import { type Builder, buildTask, type BuiltTask } from "./build.ts";
import { type Change, changeBetween, isPlainText, MAX_EDITS, pathsOf } from "./change.ts";
import { isChore, isDeveloperNote, isDoc } from "./file_kinds.ts";
import { draftOf, openFilesAt, originAt, type Repository } from "./from_commit.ts";
import { type Commit, parentOf, requestOf, shortId } from "./history.ts";
import { promptFor } from "./prompt.ts";
import { generatedRules } from "./rules/generated.ts";
import { type TestLists, testListsOf } from "./test_runs.ts";

export interface UsableCommit extends Pick<TestLists, "goals" | "hints"> {
  readonly commit: Commit;
}

/**
 * `commits` are oldest first. Others may lie between them, so the task starts from the last one's files with each of
 * `commits` undone. What the others did is then there from the start.
 */
export async function chainOf(
  commits: readonly UsableCommit[],
  { repository, builder }: { repository: Repository; builder: Builder },
): Promise<BuiltTask> {
  const { repo } = repository;
  const filesAt = (revision: string): Promise<Files> => openFilesAt(revision, repository);
  const end = await filesAt(commits.at(-1)!.commit.id);
  const changes: Change[] = [];
  for (const { commit } of commits.toReversed()) {
    const real = changeBetween(await filesAt(parentOf(commit)), await filesAt(commit.id));
    const after = changes[0]?.before ?? end;
    changes.unshift(changeBetween(undone(real, { files: after, id: commit.id }), after));
  }

  const origin = await originAt(parentOf(commits[0]!.commit), repository);
  const draft = await draftOf(changeBetween(changes[0]!.before, end), { ...repository, origin });
  const found = await testListsOf(draft, builder.context, builder.unreliable);
  const failing = new Set(found.goals);
  const ungraded = commits.find(({ goals }) => !goals.some((name) => failing.has(name)));
  if (ungraded) {
    throw new UsageError(`The chain has a commit that no test grades at the end: ${shortId(ungraded.commit.id)}`);
  }
  // A test from a commit in between may need something that no prompt asks for.
  const asked = new Set(commits.flatMap(({ goals }) => goals));
  const isFair = (name: string): boolean => asked.has(name) || !failing.has(name);
  const lists = { ...found, passing: found.passing.filter(isFair), goals: found.goals.filter(isFair) };

  const turns = await Promise.all(changes.map(async (change, index) => {
    const { commit, hints } = commits[index]!;
    const { text, thin } = promptFor(await requestOf(repo, commit), { change, hints });
    return { change, prompt: { text: `Request ${index + 1} of ${changes.length}: ${text}`, thin } };
  }));
  const rules = generatedRules(changes, { seed: commits.at(-1)!.commit.id });
  const description = `The commits ${commits.map(({ commit }) => shortId(commit.id)).join(", ")}.`;
  return await buildTask({ draft, lists, turns, rules, description }, builder);
}

/** `files` without `change`, as `git revert` would leave them. */
function undone(change: Change, { files, id }: { files: Files; id: string }): Files {
  const result = new Map(files);
  for (const path of [...pathsOf(change.tests), ...pathsOf(change.solution)]) {
    const [was, became, now] = [change.before, change.after, files].map((state) => state.get(path));
    let file = sameBytes(now, became) ? was : patchedBack(now, { was, became });
    // A later version of the notes would describe the finished work.
    if (file === null && (change.testPaths.has(path) || isDeveloperNote(path))) file = was;
    if (file === null && (isDoc(path) || isChore(path))) file = now;
    if (file === null) {
      throw new UsageError(`The chain has a conflict: a commit after ${shortId(id)} changes the same lines of ${path}`);
    }
    if (file) result.set(path, file);
    else result.delete(path);
  }
  return result;
}

/** `null` where a later commit is in the way. */
function patchedBack(
  now: FileData | undefined,
  { was, became }: { was: FileData | undefined; became: FileData | undefined },
): FileData | null {
  if (!now || !was || !became || ![now, was, became].every(isPlainText)) return null;
  const options = { context: 2, maxEditLength: MAX_EDITS };
  const patch = structuredPatch("", "", textOf(became), textOf(was), "", "", options);
  const text = patch ? applyPatch(textOf(now), patch) : false;
  return text === false ? null : { ...fileOf(text), executable: was.executable };
}
