import { dirname, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { UsageError } from "../../input/errors.ts";
import { decodeText, readUserFile } from "../../input/files.ts";
import { checked, parseJsonLines } from "../../input/json.ts";
import { isMapping } from "../../input/mappings.ts";
import { text } from "../../input/schema.ts";
import { DEFAULT_LIMITS, type Environment } from "../../sandbox/environment.ts";
import { filesOf } from "../../sandbox/files.ts";
import type { Task } from "../task.ts";
import { commandCheck, importedTask } from "./imported.ts";

export const HUMAN_EVAL_FILE = /\.jsonl(\.gz)?$/i;
const MAX_BYTES = 256 * 1024 * 1024;

const problem = z.object({
  task_id: text,
  prompt: text,
  entry_point: text.regex(/^[A-Za-z_]\w*$/, "must be the name of a Python function"),
  canonical_solution: z.string().optional(),
  test: text,
});

/** The report is written only after `check` has returned, so an early exit with 0 fails. */
const RUNNER = `import os, sys
report = os.environ.pop("REPORT")
scope = {"__name__": "solution"}
for path in ("solution.py", "hidden/check.py"):
    with open(path, encoding="utf-8") as file:
        exec(compile(file.read(), path, "exec"), scope)
scope["check"](scope[sys.argv[1]])
with open(report, "w") as file:
    file.write("1..1\\nok 1 - check\\n")
`;

/** One task for each line of a HumanEval JSON Lines file. */
export function humanEvalTasks(path: string): Task[] {
  const environment: Environment = {
    ...DEFAULT_LIMITS,
    env: {},
    mounts: [],
    needs: ["python3"],
    folder: dirname(resolve(path)),
  };
  const lines = parseJsonLines(decodeText(unpacked(path), path), path);
  if (lines.length === 0) throw new UsageError(`${path}: holds no problems`);
  return lines.map(({ value, line }) => {
    const place = `${path}:${line}`;
    if (isMapping(value) && "instance_id" in value) {
      throw new UsageError(
        `${place}: is a SWE-bench instance. Make tasks of them first:\ninit DIR --swe-bench ${path} --from-repo CLONE`,
      );
    }
    const { task_id, prompt, entry_point, canonical_solution, test } = checked<z.output<typeof problem>>(value, {
      shape: problem,
      place,
    });
    return importedTask({
      name: task_id,
      tags: ["humaneval"],
      turns: [
        `Complete the function ${entry_point} in solution.py, as its docstring says. Keep its name and signature.`,
      ],
      checks: [commandCheck({ command: `python3 -I hidden/run.py ${entry_point}`, tests: ["check"], timeout: 10 })],
      environment,
      workspace: filesOf({ "solution.py": prompt }),
      solution: filesOf(canonical_solution ? { "solution.py": prompt + canonical_solution } : {}),
      hidden: filesOf({ "hidden/check.py": test, "hidden/run.py": RUNNER }),
    });
  });
}

function unpacked(path: string): Uint8Array {
  if (Deno.statSync(path).size > MAX_BYTES) {
    throw new UsageError(`${path}: is larger than the limit of 256 MiB. Split it`);
  }
  const bytes = readUserFile(path);
  try {
    return /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch {
    throw new UsageError(`${path}: is not a whole gzip file, or unpacks to more than 256 MiB. Download it again`);
  }
}
