/** Goes back through a repository's history, and makes tasks of the newest commits that can be used. */
import { brief } from "../../text/shorten.ts";
import { type Builder, buildTask } from "./build.ts";
import { chainOf, type UsableCommit } from "./chain.ts";
import type { Collection, Try } from "./collection.ts";
import { draftOfCommit, type Repository } from "./from_commit.ts";
import { type Commit, historyFrom, requestOf, shortId, subjectOf } from "./history.ts";
import { promptFor } from "./prompt.ts";
import { testListsOf } from "./test_runs.ts";

export interface Mining {
  readonly repository: Repository;
  readonly builder: Builder;
  readonly collection: Collection;
  /** The most tasks to have. */
  readonly count: number;
}

export async function mineCommits({ repository, builder, collection, count }: Mining): Promise<void> {
  for (const commit of await historyFrom(repository.repo, collection.head)) {
    if (collection.tasks.length >= count) return;
    const work = async (): Promise<Omit<Try, "key">> => {
      const draft = await draftOfCommit(commit, repository);
      const lists = await testListsOf(draft, builder.context, builder.unreliable);
      const { change } = draft;
      const prompt = promptFor(await requestOf(repository.repo, commit), { change, hints: lists.hints });
      const parts = { draft, lists, turns: [{ prompt, change }] };
      const built = await buildTask({ ...parts, description: `The commit ${shortId(commit.id)}.` }, builder);
      return collection.add(`${shortId(commit.id)}-${wordsOf(commit)}`.replace(/-$/, ""), built);
    };
    await collection.tryOnce(commit.id, { label: labelOf(commit), work });
  }
}

/** No two chains share a commit. Where some commits make no chain, the newest is dropped and an older one is added. */
export async function mineChains({ repository, builder, collection, count }: Mining, length: number): Promise<void> {
  let commits: UsableCommit[] = [];
  for (const commit of await historyFrom(repository.repo, collection.head)) {
    if (collection.tasks.length >= count) return;
    const findGoals = async (): Promise<Omit<Try, "key">> => {
      const draft = await draftOfCommit(commit, repository);
      const { goals, hints } = await testListsOf(draft, builder.context, builder.unreliable);
      collection.options.tell(`  Usable, as ${commits.length + 1} of ${length}`);
      return { usable: { goals, hints } };
    };
    const { usable } = await collection.tryOnce(commit.id, { label: labelOf(commit), work: findGoals });
    if (usable) commits.unshift({ commit, ...usable });
    if (commits.length < length) continue;

    const ids = commits.map(({ commit }) => shortId(commit.id));
    const { task } = await collection.tryOnce(`chain ${ids.join(" ")}`, {
      label: `The chain ${ids.join(", ")}`,
      work: async () => collection.add(`chain-${ids.at(-1)}`, await chainOf(commits, { repository, builder })),
    });
    commits = task ? [] : commits.slice(0, -1);
  }
}

function labelOf(commit: Commit): string {
  return `${shortId(commit.id)} ${brief(subjectOf(commit), 80)}`;
}

/** The first words of the subject, for a folder's name. */
function wordsOf(commit: Commit): string {
  return (subjectOf(commit).replace(/\(#\d+\)/g, "").toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, 4).join("-")
    .slice(0, 40);
}
