import assert from "node:assert/strict";
import { posix } from "node:path";
import { readFolder, textOf } from "./sandbox/files.ts";

/** Each may import only those after it. */
const LAYERS = [
  "cli",
  "library",
  "chat",
  "report",
  "statistics",
  "results",
  "experiment",
  "diagnostics",
  "authoring",
  "runners",
  "plugins",
  "grading",
  "context",
  "compaction",
  "analysis",
  "rules",
  "trajectory",
  "task",
  "variants",
  "mcp",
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
  const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);
  const faults = [...imports].flatMap(([path, targets]) => {
    assert.ok(layerOf(path) >= 0, `${path} is in no layer`);
    return targets.filter((target) => layerOf(target) < layerOf(path)).map((target) => `${path} imports ${target}`);
  });
  assert.deepEqual(faults, []);
});

Deno.test("no files import each other in a circle", () => {
  const finished = new Set();
  const visit = (path, chain) => {
    assert.ok(!chain.includes(path), [...chain.slice(chain.indexOf(path)), path].join(" → "));
    if (finished.has(path)) return;
    for (const target of imports.get(path)) visit(target, [...chain, path]);
    finished.add(path);
  };
  for (const path of imports.keys()) visit(path, []);
});
