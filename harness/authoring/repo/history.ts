/** The commits that tasks are made from. */
import { UsageError } from "../../input/errors.ts";
import { groupBy } from "../../math/totals.ts";
import { commitId, gitText } from "../../task/git.ts";

export interface Commit {
  readonly id: string;
  /** The first one. A merge then counts as all the work of its branch. */
  readonly parent: string | undefined;
  readonly isMerge: boolean;
  readonly message: string;
}

const TRAILER = /^([\w-]+-by|change-id|reviewed-on|git-svn-id|claude-session): .*$/gim;
const MERGE_SUBJECT = /^Merge (pull request|branch|remote-tracking branch|PR) .*/;

/** From `revision` back, along the first parents. */
export async function historyFrom(repo: string, revision: string, { limit = -1 } = {}): Promise<Commit[]> {
  const format = ["--first-parent", "--no-show-signature", "-z", "--format=%H %P%n%B"];
  const log = await gitText(repo, ["log", `--max-count=${limit}`, ...format, await commitId(repo, revision), "--"]);
  return log.split("\0").filter(Boolean).map((entry) => {
    const [ids, ...lines] = entry.split(/\r?\n/);
    const [id, ...parents] = ids!.trim().split(" ");
    return { id: id!, parent: parents[0], isMerge: parents.length > 1, message: lines.join("\n").trim() };
  });
}

export async function commitAt(repo: string, revision: string): Promise<Commit> {
  return (await historyFrom(repo, revision, { limit: 1 }))[0]!;
}

export function parentOf({ id, parent }: Commit): string {
  if (parent) return parent;
  throw new UsageError(
    `There is no commit before ${shortId(id)} to start from.\nName a later one, or fetch more history`,
  );
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function subjectOf({ message }: Commit): string {
  return (message.replace(MERGE_SUBJECT, "").trim() || message).split("\n")[0]!;
}

/** The message without what only git and its hosts need. A merge also gets the messages of its branch. */
export async function requestOf(repo: string, commit: Commit): Promise<string> {
  const range = `${commit.parent}..${commit.id}`;
  const branch = commit.isMerge
    ? await gitText(repo, ["log", "--no-merges", "--no-show-signature", "--reverse", "-z", "--format=%B", range, "--"])
    : "";
  const paragraphs = [commit.message, ...branch.split("\0")]
    .filter((message) => !message.startsWith("[pre-commit.ci]"))
    .map((message) => message.replace(MERGE_SUBJECT, "").replace(TRAILER, "").replace(/^-{5,}\s*$| \(#\d+\)$/gm, ""))
    .flatMap((message) => message.split(/\r?\n\s*\n/))
    .filter((paragraph) => paragraph.trim());
  // A pull request's title is often the subject of its one commit.
  const distinct = groupBy(paragraphs, (paragraph) => paragraph.replace(/^\* |[`\s]/g, ""));
  return [...distinct.values()].map(([first]) => first!.trimEnd()).join("\n\n").trim() || commit.message;
}

/** Much quicker than reading both trees. */
export async function changedPaths(repo: string, commit: Commit): Promise<string[]> {
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--relative"];
  return (await gitText(repo, ["diff-tree", ...flags, parentOf(commit), commit.id])).split("\0").filter(Boolean);
}

/** The version in the last tag at or before `revision`: "v1.2.0" is "1.2.0". */
export async function taggedVersion(repo: string, revision: string): Promise<string> {
  const describe = ["describe", "--tags", "--abbrev=0", "--match", "*[0-9].[0-9]*", revision];
  // git fails when there is no such tag.
  const tag = await gitText(repo, describe).catch(() => "");
  return /\d+(\.\d+)+/.exec(tag)?.[0] ?? "0.1.0";
}
