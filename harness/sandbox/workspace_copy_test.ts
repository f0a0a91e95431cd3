import assert from "node:assert/strict";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { DEFAULT_LIMITS } from "./environment.ts";
import { filesOf } from "./files.ts";
import { Sandboxes } from "./sandboxes.ts";
import { Snapshot } from "./workspace_copy.ts";
import { Workspace } from "./workspace.ts";

const ignore = noBubblewrap();

async function snapshotWith(env = {}) {
  const sandboxes = new Sandboxes({ scratch: folder(), cache: folder(), signal: never });
  const plain = await sandboxes.shell({ ...DEFAULT_LIMITS, env: {}, mounts: [] });
  const shell = (command, signal) => plain({ ...command, env }, signal);
  const workspace = new Workspace(folder(), filesOf({ kept: "1", "dir/changed": "1" }));
  return { workspace, snapshot: new Snapshot(workspace, { shell, sandboxes }) };
}

Deno.test("a snapshot shows each change while a command runs, and makes up none", { ignore }, async () => {
  const { workspace, snapshot } = await snapshotWith();
  const taken = () => workspace.takeChanges().map(({ path, after }) => `${path} ${after ? "written" : "removed"}`);
  sh("truncate -s 65M large", workspace.folder());
  workspace.settle();
  await snapshot.running(async (root) => {
    sh("echo 2 > dir/changed; echo 1 > brief", root);
    await Promise.all([snapshot.rescan(), snapshot.rescan()]);
    assert.deepEqual(taken(), ["dir/changed written", "brief written"]);
    sh("rm brief; cp -p dir/changed times; echo 3 > dir/changed; touch -r times dir/changed; rm times", root);
    await snapshot.rescan();
    assert.deepEqual(taken(), ["dir/changed written", "brief removed"]);
  });
  await snapshot.rescan();
  assert.deepEqual(taken(), []);
});

Deno.test("a sandbox that cannot copy says so, and does not pass for one with no changes", { ignore }, async () => {
  const { snapshot } = await snapshotWith({ PATH: "/nowhere" });
  await assert.rejects(snapshot.running(() => snapshot.rescan()), /needs find, stat and cp/);
});
