import assert from "node:assert/strict";
import { fileUse } from "./known_tools.ts";

const PATCH = "*** Begin Patch\n*** Update File: src/a.ts\n@@\n-a\n+b\n*** Add File: new.md\n+x\n*** End Patch";

function use(name, args) {
  return fileUse({ id: "", name, arguments: typeof args === "string" ? args : JSON.stringify(args) });
}

Deno.test("a file tool's path is found under each agent's name for it", () => {
  assert.deepEqual(use("Read", { file_path: "a.ts" }), { read: ["a.ts"], changed: [] });
  assert.deepEqual(use("edit", { filePath: "a.ts", oldString: PATCH }), { read: [], changed: ["a.ts"] });
  assert.deepEqual(use("grep", { path: "src", pattern: "a" }), { read: [], changed: [] });
});

Deno.test("a patch names its files, whether a tool, a command or a script applies it", () => {
  const patched = { read: [], changed: ["src/a.ts", "new.md"] };
  assert.deepEqual(use("apply_patch", PATCH), patched);
  assert.deepEqual(use("shell", { command: ["apply_patch", PATCH] }), patched);
  assert.deepEqual(use("exec_command", { cmd: `apply_patch <<'EOF'\n${PATCH}\nEOF` }), patched);
  assert.deepEqual(use("exec", `await tools.apply_patch(${JSON.stringify(PATCH)})`), patched);
  assert.deepEqual(use("exec", `await tools.apply_patch(\`${PATCH}\`)`), patched);
  assert.deepEqual(use("exec", `await tools.apply_patch(${JSON.stringify(PATCH.split("\n"))}.join("\\n"))`), patched);
});

Deno.test("a path that a script computes is left out", () => {
  for (const patch of ["`\\n*** Add File: ${name}\\n`", '"\\n*** Add File: src/" + name + "\\n"']) {
    assert.deepEqual(use("exec", `await tools.apply_patch(${patch})`), { read: [], changed: [] });
  }
});
