import assert from "node:assert/strict";
import { regExp } from "../input/schema.ts";
import { runsCommand } from "./commands.ts";
import { testFor, testsFor, testsForCommands } from "./forms.ts";

Deno.test("a rule about commands forbids those that it names, and no others", () => {
  const cases = [
    ["Use `pnpm`, not `npm`.", ["npm i", "cd a && npm test"], ["pnpm i", "echo npm"]],
    ["Always use [`uv`](https://example.com) instead of `pip`", ["python -m pip install a"], ["uv pip install a"]],
    ["Use `bun test` (not `jest`).", ["npx jest"], ["bun test"]],
    ["NEVER run: `npm run dev`, `npm run build`", ["npm run build"], ["npm run lint"]],
    ["Never use `--x`.", ["tool --x", "a && b c --x=1"], ["tool --xy", "echo --x"]],
    ["Do not use `sed` (it breaks line ends).", ["sed -i s/a/b/ a"], ["cat used.txt"]],
  ];
  for (const [sentence, forbidden, allowed] of cases) {
    const isForbidden = (script) => runsCommand(script, testFor(sentence).never_runs) === "yes";
    assert.deepEqual([...forbidden, ...allowed].filter(isForbidden), forbidden, sentence);
  }
});

Deno.test("a rule about code finds the code, and not the same word in a comment or a text", () => {
  const cases = [
    ["No `any` types.", ["let a: any;", "b as any)", "Map<string, any>"], [
      "// If any of them fails",
      '"as any other"',
    ]],
    ["Never use `var`.", ["  var a = 1;"], ["// Reads the env var first", "variable = 1"]],
    ["Never use `print`.", ["print(a)"], ["# We print it later", "blueprint(a)"]],
    ["Never use bare `except` - name the type", ["  except:"], ["  except OSError:"]],
    ["Never import `path`.", ['import a from "path";', "import path"], ['import path from "pathe";', "a(path)"]],
    ["Use `pathlib` instead of `os.path`.", ["os.path.join(a)"], ["pathlib.Path(a)"]],
  ];
  for (const [sentence, found, others] of cases) {
    const isFound = (line) => regExp(testFor(sentence).never_adds).test(line);
    assert.deepEqual([...found, ...others].filter(isFound), found, sentence);
  }
});

Deno.test("each of several commands must be run", () => {
  const both = [{ runs: ["pnpm fmt"] }, { runs: ["pnpm lint"] }];
  assert.deepEqual(testsFor("**Always run** `pnpm fmt` and `pnpm lint` after making changes."), both);
  assert.deepEqual(testsForCommands("Before you commit, run:", "$ pnpm fmt # Formats\n\npnpm lint"), both);
  assert.deepEqual(testsForCommands("Before you commit, run:", "pnpm fmt\npnpm lint # if you changed src/"), []);
  assert.deepEqual(testsForCommands("Run the tests:", "pytest"), []);
});

Deno.test("a sentence that a test would misread has none", () => {
  const sentences = [
    "Never use `-w`.",
    "Never use `--`.",
    "Never use `terragrunt destroy`.",
    "Never add `.env`.",
    "Never use `fmt.Print*`.",
    "Never use `null`.",
    "Never run `git push origin <branch>`.",
    "Never use `sleep` (in tests).",
    "Never use `eval` — only the parser may.",
    "Never use `curl` or `fetch()`.",
    "Use `uv run`, not `python`.",
    "Use `uv run pytest` instead of `pytest`.",
    "Use `Path`, not `str`.",
    "Use `pnpm`, not `npm`, in the web folder.",
    "Prefer `pnpm` over `npm`.",
    "Run `make lint` or `make check` before you finish.",
    "Run `$verify` before you finish.",
    "Run `make lint` before committing generated files.",
  ];
  assert.deepEqual(sentences.filter((sentence) => testsFor(sentence).length > 0), []);
});
