import type { Tool } from "../agent/seams.ts";
import { defineTool } from "./tool.ts";

export interface TestResult {
  readonly name: string;
  readonly passed: boolean;
  readonly evidence: string;
  readonly output?: string;
}

const parameters = {};

/** `test` runs the task's visible checks, which the tools know nothing about. */
export function runTests(test: (signal: AbortSignal) => Promise<readonly TestResult[]>): Tool {
  return defineTool({
    name: "run_tests",
    description: "Run the project's visible tests. Some may cover work that has not been asked for yet.",
    parameters,
    readOnly: true,
    async run(_args, signal) {
      const results = await test(signal);
      const lines = results.map(({ name, passed, evidence, output = "" }) =>
        `${passed ? "PASS" : "FAIL"} ${name}: ${evidence}\n${output}`.trimEnd()
      );
      return {
        ok: results.every(({ passed }) => passed),
        content: lines.join("\n") || "This project has no visible tests.",
      };
    },
  });
}
