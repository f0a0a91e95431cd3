import assert from "node:assert/strict";
import { posix } from "node:path";
import { readFolder, textOf } from "./sandbox/files.ts";

/** Each may import only those after it. */
const LAYERS = [
  "cli",
  "library",
  "chat",
  "report",
  "results",
  "experiment",
  "diagnostics",
  "authoring",
  "runners",
  "plugins",
  "grading",
  "analysis",
  "trajectory",
  "task",
  "variants",
  "mcp",
  "context",
  "tools",
  "models",
  "agent",
  "network",
  "sandbox",
  "json_schema",
  "input",
  "text",
  "math",
  "version.ts",
];

const SAME_LAYER = /^(results|runners|analysis|trajectory|authoring|grading|plugins)$/;

/** What each source file imports, types and lazy imports included. */
const imports = new Map(
  [...readFolder(import.meta.dirname)]
    .filter(([path]) => path.endsWith(".ts") && !/_test\.ts$|^testing\/|^mod\.ts$/.test(path))
    .map(([path, file]) => {
      const found = [...textOf(file).matchAll(/(?: from |import\()"(\.[^"]+\.ts)"/g)];
      return [path, found.map(([, target]) => posix.join(posix.dirname(path), target))];
    }),
);

Deno.test("imports point one way", () => {
  const layerOf = (path) => LAYERS.indexOf(path.split("/")[0].replace(SAME_LAYER, "experiment"));
  const faults = [...imports].flatMap(([path, targets]) => {
    assert.ok(layerOf(path) >= 0, `${path} is in no layer`);
    return targets.filter((target) => layerOf(target) < layerOf(path)).map((target) => `${path} imports ${target}`);
  });
  assert.deepEqual(faults, []);
});
