import assert from "node:assert/strict";
import { parse } from "yaml";
import { configSchema } from "../experiment/settings.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";
import { readTrace } from "../trajectory/trace.ts";
import { loadPlugins } from "./load.ts";

const small = { runs: 1, context_budget: [2000], mock_rule_loss: 0 };
const manifest = (rest) => `name: mine\nversion: 1.0.0\nharness: "*"\n${rest}`;
const plugin = (code, permissions = []) =>
  folder({
    "plugin.yaml": manifest(`entry: main.ts\nprovides: { strategies: mine }\npermissions: [${permissions}]`),
    "main.ts": code,
  });

async function run(path, config = { strategies: ["full", "mine"] }, files = ruleTask()) {
  const { records, out } = await experiment([taskOf(files)], { ...small, plugins: [path], ...config });
  const [full, own] = [true, false].map((wanted) => records.find(({ arm }) => (arm === "full") === wanted));
  assert.equal(full?.verdict ?? "pass", "pass", "a plugin harms only its own episode");
  return { ...own, events: readTrace(`${out}/${own.trace}`) };
}

Deno.test("the example of docs/extending.md adds a strategy, a tool and a hook with state and options", async () => {
  const [, section] = Deno.readTextFileSync(`${ROOT}docs/extending.md`).split("## Plugins");
  const [yaml, code, config] = [...section.matchAll(/^```(?:yaml|ts)\n([^]*?)^```/gm)].map(([, text]) => text);
  const files = ruleTask();
  files["playbook.yaml"] = files["playbook.yaml"].replace(
    "- steps:\n",
    "- steps:\n      - [count_lines: { path: notes1.txt }, count_lines: {}]\n",
  );
  const { arms } = configSchema.parse(parse(config));
  const { verdict, compactions, events } = await run(folder({ "plugin.yaml": yaml, "main.ts": code }), {
    arms: arms.slice(1),
  }, files);
  const results = events.filter(({ message }) => message?.role === "tool").map(({ message }) => message.content);
  assert.deepEqual([verdict, compactions > 0], ["pass", true]);
  assert.match(results.slice(0, 2).join("|"), /^201\n[^|]*\|Error: Nothing was run. path/);
  assert.deepEqual(results.flatMap((text, index) => text.includes("[That was") ? [index + 1] : []), [3, 6, 9]);
});

Deno.test("a plugin's model calls are made once and charged to its arm, and its summary is probed", async () => {
  const code = `export async function mine({ view, size, budget, ask, writeFile, state }) {
    const newest = view.findLastIndex((m) => m.role !== "tool");
    if (size <= budget || newest < 3) return view;
    const { content } = await ask([...view.slice(0, newest), { role: "user", content: "Summarise." }]);
    await writeFile("count.txt", String(state.count = (state.count ?? 0) + 1));
    return [view[0], { role: "user", content }, view.findLast((m) => m.role === "user"), ...view.slice(newest)];
  }`;
  const { compactions, constraints, events, overhead_usage } = await run(plugin(code, ["model", "write_workspace"]));
  assert.equal(events.filter(({ purpose }) => purpose === "summary").length, compactions);
  assert.match(events.at(-1).patch, new RegExp(`count.txt[^]*?\\+${compactions}\n`));
  assert.deepEqual([constraints.map(({ found_in }) => found_in), overhead_usage.output > 0], [[
    "given",
    "summary",
    "summary",
  ], true]);
});

for (
  const [fault, body, detail] of [
    ["throws", "null.x;", /failed with TypeError.* at .*\/main.ts:3$/],
    ["hangs", "for (;;) {}", /did not return within 5 s at .*\/main.ts:[23]$/],
    [
      "asks the model undeclared",
      "try { await context.ask(context.view); } catch {}",
      /refused ask at .*\/main.ts:3: add "model" to the permissions/,
    ],
    ["reads undeclared", 'await context.readFile("notes1.txt");', /refused read_file.*"read_workspace"/],
    ["writes undeclared", 'context.writeFile("a", "b");', /refused write_file.*"write_workspace"/],
    ["reads through node:fs", 'require("fs").readFileSync("notes1.txt");', /ENOENT.*main.ts:3/],
    ["uses the network", 'await fetch("http://127.0.0.1:1");', /fetch.* is not defined/],
    ["returns nonsense", "return [{ role: 'boss' }];", /wrong shape: 0.role/],
  ]
) {
  Deno.test(`a plugin that ${fault} fails its own episode, and says where`, async () => {
    const record = await run(
      plugin(`interface Stripped { a: 1 }\nexport async function mine(context: unknown) {\n  ${body}\n}`),
    );
    assert.deepEqual([record.verdict, record.stop], ["fail", "plugin_error"]);
    assert.match(record.detail, detail);
  });
}

Deno.test("a clash, a version that does not fit, and code that does not load are refused at the start", async () => {
  const files = (yaml, code = "export const mine = () => {}, compact = mine, read_file = mine;") =>
    folder({ "plugin.yaml": yaml, "main.ts": code });
  const good = manifest("entry: main.ts\nprovides: { strategies: mine }");
  for (
    const [paths, message] of [
      [[files(good.replace("strategies: mine", "strategies: compact"))], /already a strategy named "compact"/],
      [
        [files(good.replace("strategies: mine", "tools: { name: read_file, description: x }"))],
        /already a tool named "read_file"/,
      ],
      [[files(good), files(good)], /already a plugin named "mine"/],
      [[files(good.replace('"*"', "^9.0.0"))], /plugin.yaml:3: harness: does not allow this harnesslab/],
      [[files(`${good}\npermissions: [network]`)], /plugin.yaml:6: .*must be one of: model/],
      [[files(good, "export const other = 1;")], /provides "mine", which main.ts does not export/],
      [[files(good, "\nexport const mine = ;")], /SyntaxError.*main.ts.*\(2:/],
      [[folder()], /not a folder with a plugin.yaml/],
    ]
  ) await assert.rejects(loadPlugins(paths), message);
});

Deno.test("init writes a plugin that joins the default arms, can be replayed, and may not change before a resume", async () => {
  const cwd = folder(inFolder("sample", ruleTask()));
  await cli(["init", "--plugin"], { cwd });
  const { stdout, stderr } = await cli([
    "experiment",
    "--plugins",
    "my-plugin",
    "--tasks",
    "sample",
    "--context-budget",
    "2000",
    "--out",
    "o",
  ], { cwd });
  assert.match(stdout, /\ncompact_clear +3\/3 [^]*\nshorten +3\/3 /, stderr);
  assert.equal((await cli(["replay", "o"], { cwd })).code, 0);
  Deno.writeTextFileSync(`${cwd}/my-plugin/main.ts`, "// Changed\n", { append: true });
  assert.match((await cli(["experiment", "--resume", "o"], { cwd })).stderr, /A plugin has changed/);
});

Deno.test("system sandbox: a strategy in Python speaks the same interface, under the same permissions", {
  ignore: noBubblewrap("python3 -V"),
}, async () => {
  const record = await run(`${ROOT}examples/plugins/python-strategy`, { strategies: ["keep_requests"] });
  assert.deepEqual([record.verdict, record.constraints.map(({ found_in }) => found_in)], ["pass", [
    "given",
    "given",
    "summary",
  ]]);
  for (
    const [script, detail] of [
      ["import json\n1 / 0", /ended: .*s.py", line 2.*ZeroDivisionError/],
      ["print('hello'); input(); input()", /not JSON: "hello"/],
      ['print(\'{"type": "list_files"}\'); input(); input()', /refused list_files/],
    ]
  ) {
    assert.match(
      (await run(
        folder({ "plugin.yaml": manifest("command: python3 s.py\nprovides: { strategies: mine }"), "s.py": script }),
      )).detail,
      detail,
    );
  }
});

Deno.test("a tool's pattern checks the model's argument, and refuses the call when it passes its limit", async () => {
  const parameters = { type: "object", properties: { words: { type: "string", pattern: "^(\\w+\\s?)+$" } } };
  const tools = JSON.stringify([{ name: "echo", description: "Echoes.", parameters }]);
  const path = folder({
    "plugin.yaml": manifest(`entry: main.ts\nprovides: { tools: ${tools} }`),
    "main.ts": "export const echo = ({ args }) => args.words;",
  });
  const steps = ["two words", "no!", `${"a".repeat(60)}!`].map((words) => ({ echo: { words } }));
  const { arms } = configSchema.parse({ arms: { own: { strategy: "full", tools: ["echo"] } } });
  const { events } = await run(path, { arms }, {
    "task.yaml": "prompt: Go.\nchecks: [{ name: c, answer: Done }]",
    "playbook.yaml": JSON.stringify({ turns: [{ steps }] }),
  });
  const results = events.filter(({ message }) => message?.role === "tool").map(({ message }) => message.content);
  assert.match(results.join("\n"), /^two words\nError: .*must match pattern.*\nError: .*passed its limit/);
});
