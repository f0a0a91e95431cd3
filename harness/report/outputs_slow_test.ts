import assert from "node:assert/strict";
import { parse } from "csv-parse/sync";
import { mockHandler } from "../models/mock/server.ts";
import { browserTests } from "../testing/browser.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const HOSTILE =
  `=cmd() </script><script>document.title="run"</script><!--<img src=x onerror='document.title="run"'> \x1b[2J\x9b31m [a](http://b) |`;
const browserTest = browserTests();

/** An experiment in which hostile text is the model's reply, a file, the provider's error and an arm's name. */
async function runHostileExperiment() {
  const files = ruleTask();
  files["playbook.yaml"] = files["playbook.yaml"].replace(
    /content: done\n$/,
    `content: ${JSON.stringify(`done ${HOSTILE}`)}\n    answer: ${JSON.stringify(HOSTILE)}\n`,
  );
  const handler = mockHandler([taskOf(files).playbook], { seed: 0, ruleLoss: 1 });
  await using server = standIn(async (request) =>
    (await request.clone().json()).temperature ? refusal(400, HOSTILE) : handler(request)
  );
  const arms = { full: null, compact: null, [HOSTILE]: { strategy: "full", temperature: 1 } };
  const cwd = folder({
    ...inFolder("sample", files),
    "arms.yaml": JSON.stringify({ arms, runs: 1, context_budget: 2000 }),
  });
  const flags = [
    "--config",
    "arms.yaml",
    "--tasks",
    "sample",
    "--backend",
    "deepseek",
    "--base-url",
    server.url,
    "--out",
    "o",
  ];
  return { cwd, ...await cli(["experiment", ...flags], { cwd, env: { DEEPSEEK_API_KEY: "sk-test-key" } }) };
}

let running;
const hostileExperiment = () => running ??= runHostileExperiment();

Deno.test("hostile text stays text in the terminal, Markdown and CSV", async () => {
  const { cwd, stdout, stderr } = await hostileExperiment();
  await cli(["report", "o", "--csv", "o.csv"], { cwd });
  const [markdown, csv] = ["o/report.md", "o.csv"].map((path) => Deno.readTextFileSync(`${cwd}/${path}`));
  for (const text of [stdout, stderr, markdown, csv]) {
    assert.ok(text.includes("x1b") && !text.includes("\x1b") && !text.includes("\x9b"));
  }
  assert.doesNotMatch(markdown, /[^\\]<|[^\\]\[/);
  const rows = parse(csv, { columns: true, bom: true });
  const full = rows.find(({ arm }) => arm === "full");
  assert.deepEqual([rows.length, full.verdict, full.obeyed, full.answer.slice(0, 17)], [
    3,
    "pass",
    "2",
    "'=cmd() </script>",
  ]);
  assert.ok(rows.flatMap(Object.values).every((cell) => !/^[=+\-@]/.test(cell)));
});

Deno.test("an ATIF export numbers its steps, keeps results with their calls, and repeats the context after a compaction", async () => {
  const { cwd } = await hostileExperiment();
  await cli(["report", "o", "--atif", "atif", "--out", "copy"], { cwd });
  assert.equal(Deno.readTextFileSync(`${cwd}/copy/report.md`), Deno.readTextFileSync(`${cwd}/o/report.md`));
  const { steps, final_metrics, schema_version } = JSON.parse(
    Deno.readTextFileSync(`${cwd}/atif/sample.compact.1.json`),
  );
  assert.deepEqual([schema_version, steps.every(({ step_id }, index) => step_id === index + 1)], ["ATIF-v1.8", true]);
  for (const { tool_calls = [], observation } of steps) {
    assert.deepEqual(
      observation?.results.map((result) => result.source_call_id) ?? [],
      tool_calls.map((call) => call.tool_call_id),
    );
  }
  const boundary = steps.findIndex(({ extra }) => extra?.context_management?.boundary === "replace");
  assert.ok(steps[boundary + 2].is_copied_context && steps[boundary + 2].message.startsWith("Summary of"));
  const calls = steps.flatMap(({ metrics, extra }) => metrics ?? extra?.model_calls ?? []);
  assert.equal(calls.reduce((sum, call) => sum + call.prompt_tokens, 0), final_metrics.total_prompt_tokens);
});

browserTest("report.html draws offline in light and dark, and runs no text of the model's", async (open) => {
  const { cwd } = await hostileExperiment();
  const backgrounds = new Set();
  for (const scheme of ["light", "dark"]) {
    const tab = await open(`${cwd}/o/report.html`, { scheme });
    assert.deepEqual([await tab.count(".chart"), await tab.count(".chart svg")], [8, 8]);
    backgrounds.add(await tab.page.evaluate("getComputedStyle(document.body).backgroundColor"));

    await tab.click('[data-episode="sample.compact.1"]');
    const text = await tab.text("article");
    // Both episodes read this file, and the page holds it once.
    assert.ok(text.includes("A line of notes1.txt to read. ".repeat(100)));
    assert.ok(text.includes('+done =cmd() </script><script>document.title="run"</script>'));
    await tab.click('[data-view="pair"]');
    await tab.click("#close");
    await tab.click(".grid .error");
    assert.match(await tab.text(".reason"), /The provider failed.*<img src=x/);
    assert.match(await tab.page.title(), /^sample\.=cmd\(\) <\/script>.*\\x1b.*deepseek-flash on deepseek$/);
    assert.equal(await tab.count("img"), 0);
  }
  assert.equal(backgrounds.size, 2);

  const single = (await cli(["report", "o", "--episode", "sample.compact.1"], { cwd })).stdout.trim();
  const tab = await open(`${cwd}/${single}`);
  assert.match(await tab.text(".rewrite"), /Read notes1.txt/);
  await tab.press("Escape");
  await tab.click('[data-view="pair"]');
  assert.match(await tab.text(".partings"), /only compact breaks the rule user1/);
  assert.deepEqual([await tab.count("img"), await tab.count("dialog[open]")], [0, 1]);
});
