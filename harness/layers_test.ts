import assert from "node:assert/strict";
import { posix } from "node:path";
import { readFolder, textOf } from "./sandbox/files.ts";

/** Each may import only those after it. */
const LAYERS = [
  "cli",
  "library",
  "chat",
  "report",
  "experiment",
  "plugins",
  "grading",
  "task",
  "variants",
  "mcp",
  "context",
  "tools",
  "models",
  "agent",
  "network",
  "sandbox",
  "input",
  "version.ts",
];

Deno.test("imports point one way", () => {
  for (const [path, file] of readFolder(import.meta.dirname)) {
    const from = LAYERS.indexOf(path.split("/")[0]);
    if (from < 0 || path.endsWith("_test.ts")) continue;
    for (const [, target] of textOf(file).matchAll(/^(?:import|export|\}).* from "(\.\.\/[^"]+)";$/gm)) {
      const to = posix.join(posix.dirname(path), target).split("/")[0];
      assert.ok(LAYERS.indexOf(to) >= from, `${path} imports ${target}`);
    }
  }
});
