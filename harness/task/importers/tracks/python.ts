import { quoted } from "../../../sandbox/shell.ts";
import { exampleForStub, matchesIn, type Track } from "./track.ts";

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

export const python: Track = {
  language: "python",
  needs: ["python3"],
  testNames: ({ tests, read }) => matchesIn(tests.map(read), /^\s+def (test\w*)\(/gm),
  runner: ({ tests }) => ({ command: `python3 -I -B -c ${[UNITTEST, ...tests].map(quoted).join(" ")}` }),
  solution: exampleForStub,
};
