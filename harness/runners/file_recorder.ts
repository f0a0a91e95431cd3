/** Adds what happens in a workspace to a recording. */
import type { Hook } from "../agent/seams.ts";
import { diffFiles } from "../sandbox/diff.ts";
import { isSameFile } from "../sandbox/files.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Recorder } from "../trajectory/recorder.ts";

/** A hook that records what each tool call changed. */
export function fileRecorder(workspace: Workspace, recorder: Recorder): Hook {
  return {
    afterTool(result) {
      recordChanges(workspace, recorder);
      return result;
    },
  };
}

/** Records the changes since the last call, and gives their paths. A path that has changed is no touch as well. */
export function recordChanges(
  workspace: Workspace,
  recorder: Recorder,
  { changedBefore = [] }: { changedBefore?: Iterable<string> } = {},
): string[] {
  const changes = workspace.takeChanges();
  const paths = changes.map(({ path }) => path);
  const changed = new Set([...paths, ...changedBefore]);
  const touches = workspace.takeTouches().filter(({ path }) => !changed.has(path));
  if (changes.length > 0 || touches.length > 0) {
    recorder.add({ type: "files", paths, changes, ...touches.length > 0 && { touches } });
  }
  return paths;
}

/** Records the files as the episode left them. */
export function recordFinalFiles({ start, entries, overLimit }: Workspace, recorder: Recorder): void {
  const changes = [...new Set([...start.keys(), ...entries.keys()])]
    .map((path) => ({ path, before: start.get(path), after: entries.get(path) }))
    .filter(({ before, after }) => !isSameFile(before, after));
  recorder.add({ type: "diff", patch: diffFiles(start, entries), changes, ...overLimit && { over_limit: overLimit } });
}
