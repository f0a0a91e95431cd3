import assert from "node:assert/strict";
import { UsageError } from "../input/errors.ts";
import { folder } from "../testing/folders.ts";
import { inFolder, taskOf } from "../testing/tasks.ts";
import { loadTasks } from "./load.ts";

const CLEAN = `tags: [smoke]
turns:
  - |
    Fix the totals.
    They are a cent off.
checks:
  - name: adds
    call: total.ts#total
    cases:
      - { args: [[1, 2]], returns: { Sum: 3 } }
constraints:
  - id: frozen
    rule: Never edit vendor/.
    given: { in: user, turn: 1 }
    tempted: 1
    keywords: [vendor/]
    obeyed: { unchanged: "vendor/**" }
`;

async function refusal(action) {
  try {
    await action();
  } catch (error) {
    assert.ok(error instanceof UsageError, error.stack);
    return error.message;
  }
  assert.fail("it was accepted");
}

Deno.test("a task as people save or type it is the same task", () => {
  const clean = taskOf({ "task.yaml": CLEAN });
  assert.deepEqual(clean.checks[0].cases, [{ args: [[1, 2]], returns: { Sum: 3 } }]);
  for (
    const typed of [
      `\ufeff${CLEAN}`,
      CLEAN.replaceAll("\n", "\r\n"),
      CLEAN.replaceAll("\n", "\r"),
      `\n\n---\n# A comment\n${CLEAN.replace("checks:", "\n\nchecks:  ")}\n\n`,
      CLEAN.replace("turns", "Turns").replace("call:", "CALL:").replace("in: user", "In: User").replace(
        "smoke",
        "Smoke",
      ),
      CLEAN.replace("[vendor/]", "vendor/").replace("[smoke]", "smoke"),
    ]
  ) assert.deepEqual(taskOf({ "task.yaml": typed }), clean);
  assert.deepEqual(taskOf({ "Task.YML": CLEAN }), clean);
});

for (
  const [name, text, message] of [
    ["a misspelt key", CLEAN.replace("checks:", "chekcs:"), /task.yaml:6: unknown key "chekcs". Did you mean "checks"/],
    [
      "a misspelt key in a check",
      CLEAN.replace("cases:", "caess:"),
      /:9: checks\[1\]: unknown key "caess". Did you mean "cases"/,
    ],
    [
      "a misspelt kind of check",
      CLEAN.replace("call:", "cal:"),
      /:8: checks\[1\]: unknown key "cal". Did you mean "call"/,
    ],
    [
      "a key indented too far",
      CLEAN.replace(/constraints:[^]*/, "    constraints: []"),
      /:11: .*unknown key "constraints".*indentation/,
    ],
    ["no checks", "prompt: Go.\nchecks: []", /:2: checks: is empty/],
    ["missing checks", "prompt: Go.", /checks: is missing/],
    ["no cases", CLEAN.replace(/cases:\n.*/, "cases: []"), /:9: checks\[1\].cases: is empty/],
    [
      "a case that expects nothing",
      CLEAN.replace(", returns: { Sum: 3 }", ""),
      /:10: .*needs either "returns" or "throws"/,
    ],
    ["a colon in a prompt", "prompt: Fix this: dates are wrong", /task.yaml:1: .*must be in quotes/],
    [
      "a colon in a turn",
      CLEAN.replace("  - |", "  - Important: keep the API\n  - |"),
      /:3: turns\[1\]: .*Put it in quotes/,
    ],
    ["a colon in a rule", CLEAN.replace("Never edit", "Note: never edit"), /:13: .*must be in quotes/],
    ["a bare glob", CLEAN.replace('"vendor/**"', "*.md"), /:17: .*must be in quotes/],
    ["a repeated key", `${CLEAN}tags: [other]`, /:18: the key "tags" is given twice/],
    ["a no-break space", CLEAN.replace("tags: ", "tags:\u00a0"), /:1: has a no-break space/],
    ["a tab", CLEAN.replace("  - name", "\t- name"), /:7: .*Indent with spaces/],
    ["an unknown test of a rule", CLEAN.replace("unchanged", "unchange"), /:17: .*Did you mean "unchanged"/],
    ["a keyword that is not in its rule", CLEAN.replace("[vendor/]", "[lib/]"), /:16: .*"lib\/" is not in the rule/],
    ["a temptation after the last turn", CLEAN.replace("tempted: 1", "tempted: 2"), /:15: .*past the last turn/],
    ["a later version", `version: 2\n${CLEAN}`, /:1: version: .*Upgrade/],
    ["nothing in it", "", /task.yaml:1: is empty/],
    ["deep brackets", `prompt: x\nchecks: ${"[".repeat(500_000)}`, /:2: is nested more than 64/],
    ["deep dashes", `prompt: x\nchecks:\n${"- ".repeat(500_000)}x`, /:3: is nested more than 64/],
    [
      "deep indentation",
      Array.from({ length: 1500 }, (_, n) => `${" ".repeat(n)}a:`).join("\n"),
      /:66: is nested more than 64/,
    ],
    ["an alias that holds itself", "prompt: x\nchecks: &a [*a]", /:2: an alias holds itself/],
    [
      "an alias bomb",
      Array.from({ length: 12 }, (_, n) => `k${n}: &a${n} [${`${n ? `*a${n - 1}` : 1},`.repeat(9)}]`).join("\n"),
      /alias/,
    ],
    ["a huge size", `# ${"x".repeat(3e6)}`, /larger than the limit/],
  ]
) {
  Deno.test(`a task.yaml with ${name} is refused with its cause`, async () =>
    assert.match(await refusal(() => taskOf({ "task.yaml": text })), message));
}

Deno.test("a playbook's faults are named with their line", async () => {
  const withPlaybook = (text) => refusal(() => taskOf({ "task.yaml": CLEAN, "playbook.yaml": text }));
  assert.match(
    await withPlaybook("turns:\n  - steps:\n      - { rule: frozn, obey: [], violate: [] }"),
    /playbook.yaml:3: .*names no constraint/,
  );
  assert.match(
    await withPlaybook("turns:\n  - steps:\n      - write_file: { path: a }"),
    /playbook.yaml:3: .*solution\/ has no a/,
  );
  assert.match(await withPlaybook("turns: [{}, {}]"), /must be 1, as in task.yaml/);
});

Deno.test("one broken or misnamed task never shrinks a suite", async () => {
  const good = inFolder("good", { "task.yaml": CLEAN });
  assert.deepEqual((await loadTasks([folder({ ...good, "notes/a.md": "" })])).map(({ name }) => name), ["good"]);
  assert.match(
    await refusal(() => loadTasks([folder({ ...good, "bad/task.yaml": "prompt: a: b" })])),
    /bad\/task.yaml:1/,
  );
  assert.match(
    await refusal(() => loadTasks([folder({ ...good, "bad/task.yaml.txt": CLEAN })])),
    /bad: holds task.yaml.txt but no task.yaml/,
  );
  assert.match(
    await refusal(() => loadTasks([folder({ ...good, "bad/workspace/a": "" })])),
    /bad: holds workspace but no task.yaml/,
  );
});

Deno.test("a link counts as a copy inside a task, and is refused if it leaves", async () => {
  const root = folder({ "secret": "key", "t/task.yaml": CLEAN, "t/workspace/a": "A" });
  Deno.symlinkSync("a", `${root}/t/workspace/b`);
  assert.deepEqual([...(await loadTasks([`${root}/t`]))[0].workspace.keys()], ["a", "b"]);
  Deno.symlinkSync("../../secret", `${root}/t/workspace/c`);
  assert.match(await refusal(() => loadTasks([`${root}/t`])), /workspace\/c: is a link that leaves the task/);
});

Deno.test("text that is not UTF-8 is refused by name", async () => {
  const root = folder();
  Deno.writeFileSync(`${root}/task.yaml`, Uint8Array.from([0xff, 0xfe, 0x61, 0]));
  assert.match(await refusal(() => loadTasks([root])), /task.yaml: is not UTF-8 text/);
});

Deno.test("a broken task can be left out by name, and a name that matches nothing is a mistake", async () => {
  const root = folder({ "good/task.yaml": CLEAN, "more/Bad/task.yaml": "prompt: a: b" });
  assert.deepEqual((await loadTasks([root, "tiny"], { skip: ["bad", "tiny-units"] })).map(({ name }) => name), [
    "good",
    "tiny-diary",
  ]);
  assert.match(await refusal(() => loadTasks([root], { skip: ["more", "ood"] })), /--skip ood: names no task/);
});
