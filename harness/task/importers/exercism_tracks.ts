/** How each language's exercises are tested. */
import type { Environment } from "../../sandbox/environment.ts";
import type { Files } from "../../sandbox/files.ts";
import { quoted } from "../../sandbox/shell.ts";

export interface Exercise {
  readonly slug: string;
  /** The whole exercise, .meta/ included. */
  readonly files: Files;
  read(path: string): string;
  readonly editable: readonly string[];
  readonly tests: readonly string[];
  readonly examples: readonly string[];
}

export interface Track {
  readonly language: string;
  /** Programs that the sandbox must have. */
  readonly needs: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Every test, skipped ones included, as the report will name it. Read from the source, so that none can go missing. */
  testNames(exercise: Exercise): string[];
  /** `command` runs all the tests, and writes JUnit or TAP to $REPORT, or to the files that `report` matches. */
  runner(exercise: Exercise): { command: string; report?: string[]; setup?: Environment["setup"] };
  /** The reference solution: text by path. */
  solution(exercise: Exercise): Record<string, string>;
}

/** unittest is loaded before the workspace is on the path, so that no file there can stand in for it. */
const UNITTEST = `import os, sys, unittest
report = os.environ.pop("REPORT")
sys.path.insert(0, os.getcwd())
passed = []
class Result(unittest.TextTestResult):
    def addSuccess(self, test):
        passed.append(test)
suite = unittest.defaultTestLoader.loadTestsFromNames([path[:-3].replace("/", ".") for path in sys.argv[1:]])
result = unittest.TextTestRunner(resultclass=Result).run(suite)
others = [getattr(test, "test_case", test) for test, _ in result.failures + result.errors + result.skipped]
lines = [("ok", test) for test in passed] + [("not ok", test) for test in others]
with open(report, "w") as file:
    print(f"1..{len(lines)}", *(f"{word} - {test.id().split('.')[-1]}" for word, test in lines), sep="\\n", file=file)`;

const python: Track = {
  language: "python",
  needs: ["python3"],
  testNames: ({ tests, read }) =>
    tests.flatMap((path) => [...read(path).matchAll(/^\s+def (test\w*)\(/gm)].map((m) => m[1]!)),
  runner: ({ tests }) => ({ command: `python3 -I -B -c ${[UNITTEST, ...tests].map(quoted).join(" ")}` }),
  solution: ({ editable, examples, read }) => ({ [editable[0]!]: read(examples[0]!) }),
};

/** By the extension of the first test file. */
export const TRACKS: Readonly<Record<string, Track>> = { ".py": python };
