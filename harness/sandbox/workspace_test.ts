import assert from "node:assert/strict";
import { folder } from "../testing/folders.ts";
import { filesOf } from "./files.ts";
import { Workspace } from "./workspace.ts";

Deno.test("a file that a scan does not reach is still followed, and is not taken for deleted", () => {
  const workspace = new Workspace(
    folder(),
    filesOf({ kept: "1", changed: "1", gone: "1", "dir/moved": "1" }),
    () => true,
  );
  Deno.writeTextFileSync(`${workspace.folder()}/changed`, "2");
  Deno.removeSync(`${workspace.folder()}/gone`);
  Deno.removeSync(`${workspace.folder()}/dir`, { recursive: true });
  Deno.symlinkSync(folder({ moved: "secret" }), `${workspace.folder()}/dir`);
  workspace.rescan();
  assert.deepEqual(workspace.takeChanges().map(({ path, after }) => [path, !!after]), [["changed", true], [
    "gone",
    false,
  ], ["dir/moved", false]]);
});
