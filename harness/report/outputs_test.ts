import assert from "node:assert/strict";
import { parse } from "csv-parse/sync";
import puppeteer from "puppeteer-core";
import { mockHandler } from "../models/mock/server.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { IN_CI, sh } from "../testing/sandboxes.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const HOSTILE =
  `=cmd() </script><script>document.title="run"</script><!--<img src=x onerror='document.title="run"'> \x1b[2J\x9b31m [a](http://b) |`;
const browserPath = sh("command -v chromium || command -v chromium-browser || command -v google-chrome")?.trim();

/** An experiment in which hostile text is the model's reply, a file, the provider's error and an arm's name. */
async function hostileExperiment() {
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

Deno.test({
  name:
    "chromium: report.html draws offline, fits a phone, opens an episode in one click, and runs no text of the model's",
  ignore: !browserPath && !IN_CI,
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const { cwd } = await hostileExperiment();
  const single = (await cli(["report", "o", "--episode", "sample.compact.1"], { cwd })).stdout.trim();
  // Chromium will not start as root with its own sandbox on.
  const browser = await puppeteer.launch({
    executablePath: browserPath,
    args: Deno.uid() === 0 ? ["--no-sandbox"] : [],
  });
  try {
    const backgrounds = new Set();
    for (const [value, width] of [["light", 1280], ["dark", 375]]) {
      const page = await browser.newPage();
      await page.setViewport({ width, height: 800 });
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      await page.setOfflineMode(true);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => faults.push(line.text()));
      page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
      const count = async (selector) => (await page.$$(selector)).length;
      const textOf = async (selector) =>
        (await page.waitForSelector(selector)).evaluate((element) => element.textContent);

      await page.goto(`file://${cwd}/o/report.html`);
      assert.deepEqual([await count(".chart"), await count(".chart svg")], [8, 8]);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
      backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));

      await page.click('[data-episode="sample.compact.1"]');
      const text = await textOf("dialog[open]");
      // Both episodes read this file, and the page holds it once.
      assert.ok(text.includes("A line of notes1.txt to read.\n".repeat(100)));
      assert.match(
        text,
        /done.txt is as required[^]*What it replaced[^]*ZQ-1[^]*What took its place[^]*Summary of[^]*user1 vanished here[^]*user1 was broken here/,
      );
      assert.ok(text.includes('+done =cmd() </script><script>document.title="run"</script>'));
      assert.deepEqual([await count("img"), await page.title(), faults], [
        0,
        "harnesslab: deepseek-flash on deepseek",
        [],
      ]);

      await page.goto(`file://${cwd}/${single}`);
      assert.match(await textOf(".rewrite"), /Read notes1.txt/);
    }
    assert.equal(backgrounds.size, 2);
  } finally {
    await browser.close();
  }
});
