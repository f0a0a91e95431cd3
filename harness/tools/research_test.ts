import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withRunContext } from "../runners/run_context.ts";
import { DEFAULT_LIMITS } from "../sandbox/environment.ts";
import { filesOf } from "../sandbox/files.ts";
import { Refusal, Workspace } from "../sandbox/workspace.ts";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { call } from "../testing/scripted.ts";
import { standIn } from "../testing/stand_in.ts";
import { rank } from "../text/search.ts";
import { calculator } from "./calculator.ts";
import { fileSearch } from "./file_search.ts";
import { pythonSandbox } from "./python_sandbox.ts";
import { wiki } from "./wiki.ts";
import { wikiStandIn } from "./wiki_stand_in.ts";

const use = (tool, args, signal = never) => tool.run(call(tool.name, args), signal);
const calculate = async (expression) => (await use(calculator(), { expression })).content;
const searchIn = async (files, query) =>
  (await use(fileSearch(new Workspace(folder(), filesOf(files))), { query })).content;

Deno.test("rank matches across case, width, snake_case, plurals and unspaced Chinese", async () => {
  const texts = ["the read_file tool", "Cities and caches", "北京是中国的首都", "a box of cafés", "东边的猫"];
  for (
    const [query, found] of [
      ["ＦＩＬＥＳ", [0]],
      ["city", [1]],
      ["cache", [1]],
      ["中国首都在哪里", [2]],
      ["猫是什么", [4]],
      ["东京", []],
      ["boxes", [3]],
      ["cafe", [3]],
      ["what is the", []],
      ["constructor", []],
    ]
  ) assert.deepEqual(await rank(query, texts), found, query);
});

Deno.test("rank puts the best first, and keeps the order of ties", async () => {
  assert.deepEqual(await rank("red fox", ["fox", "red", "red fox", "owl"]), [2, 0, 1]);
});

Deno.test("the calculator reads arithmetic as people write it, and adds no noise", async () => {
  for (
    const [expression, result] of Object.entries({
      "-2^2": "-4",
      "2 ** 3 ** 2": "512",
      "（１２＋３）×４÷８ =": "7.5",
      "1,234,567.5 − 1,000": "1233567.5",
      "sqrt(1,024) + Math.abs(-1)": "33",
      "max(1, 234) + min(2,3)": "236",
      "3² + 2⁻¹": "9.5",
      "0.1 + 0.2": "0.3",
      "0.1 * 3 - 0.3": "0",
      "1000.1 - 1000": "0.1",
      "0.3 % 0.1": "0",
      "-7 % 3": "2",
      "sqrt(2) ^ 2": "2",
      "round(PI, 2) + round(2.6)": "6.14",
      "5! + 1e3": "1120",
      "9007199254740990 + 1": "9007199254740991",
    })
  ) assert.equal(await calculate(expression), result, expression);
});

Deno.test("the calculator agrees with exact decimal arithmetic", () => {
  const cents = fc.integer({ min: -1e6, max: 1e6 });
  return fc.assert(
    fc.asyncProperty(cents, cents, cents, async (a, b, c) => {
      const [x, y, z] = [a, b, c].map((value) => (value / 100).toLocaleString("en-US"));
      const exact = (BigInt(a) - BigInt(b)) * BigInt(c) + BigInt(b) * 100n;
      assert.equal(await calculate(`(${x} - ${y}) × ${z} + ${y}`), String(Number(`${exact}e-4`)));
    }),
    { seed: 1 },
  );
});

Deno.test("the calculator says when a result is not exact or not finite", async () => {
  for (const text of ["2^64", "2^64 % 10", "9007199254740993 - 2", "pow(3, 40) - 3^40", "25!"]) {
    assert.match(await calculate(text), /not exact/, text);
  }
  for (const text of ["1/0", "sqrt(-1)", "9^9^9^9", "99999999999!", "1 % 0"]) {
    assert.match(await calculate(text), /not a finite number/, text);
  }
});

Deno.test("the calculator refuses what is ambiguous, or is not arithmetic", async () => {
  assert.match(await calculate("max(1,234)"), /1,234 is ambiguous/);
  assert.match(await calculate("2031-02-09 - 1987-06-23"), /2031-02-09 looks like a date/);
  const misread = ["1,23", "200 * 15% + 3", "max(1 234)", "2/*3", "1; 2", "1.2.3", "2½", "sqrt", "1 +", " "];
  const code = ["x = 1", "f(x) = x", "random()", "pi.constructor", "toString(1)", "'a'", "[1]", "(".repeat(500)];
  for (const text of [...misread, ...code, "1+".repeat(500) + 1]) assert.match(await calculate(text), /^Error: /, text);
});

Deno.test({
  name: "python_sandbox runs the code as written among the files, and explains silence and failure",
  ignore: noBubblewrap("python3 -V"),
  fn: () =>
    withRunContext({ root: `${folder()}/workspaces`, signal: never }, async ({ sandboxes, folder }) => {
      const workspace = new Workspace(`${folder}/w`, filesOf({ "n.txt": "21" }));
      const environment = { ...DEFAULT_LIMITS, env: {}, mounts: [] };
      const run = (code, seconds = 60) =>
        use(pythonSandbox(workspace, { sandboxes, environment: { ...environment, seconds } }), { code });
      assert.deepEqual(await run("n = int(open('n.txt').read())\nprint(n * 2, \"'$HOME' `id` 中\")"), {
        ok: true,
        content: "42 '$HOME' `id` 中",
      });
      assert.match((await run("open('out', 'w').write('x')")).content, /Nothing was printed/);
      assert.deepEqual(workspace.list(""), ["n.txt", "out"]);
      const failed = await run("1 / 0");
      assert.ok(!failed.ok && failed.content.includes("ZeroDivisionError"));
      assert.equal((await run("import time; time.sleep(60)", 1)).ok, false);
    }),
});

Deno.test("file_search gives the best three paragraphs, with their headings and lines", async () => {
  const files = {
    "a.md": "Hotel one.\r\n\r\n## Lisbon\r\n\r\nA hotel costs 163.\r\n\r\nHotel two.\r\n\r\nHotel three.",
    "b.bin": "\0Lisbon hotels",
  };
  assert.equal(
    await searchIn(files, "Lisbon hotels"),
    "a.md:3: ## Lisbon\n\nA hotel costs 163.\n\na.md:1: Hotel one.\n\na.md:7: Hotel two.",
  );
  assert.match(await searchIn(files, "Oslo"), /^No matches/);
  assert.match(await searchIn({}, "Oslo"), /no text files/);
});

Deno.test("file_search cuts a long paragraph around the match", async () => {
  const rows = Array.from({ length: 500 }, (_, index) => `${index + 1},${index === 299 ? "needle" : "hay"}`);
  const found = await searchIn({ "rows.csv": rows.join("\n") }, "needle");
  assert.match(found, /^rows.csv:(\d+): …\1,hay\n[^]*\n300,needle\n[^]*hay…$/);
  const unspaced = await searchIn({ zh: `${"天地".repeat(900)}密码为七${"😀".repeat(900)}` }, "密码");
  assert.match(unspaced, /密码为七/);
  assert.ok(found.length < 430 && [...unspaced].length < 430);
});

const offline = wikiStandIn({
  en: { Moon: "It circles the Earth.", Earth: `The third planet. ${"More. ".repeat(500)}`, Mars: "It is red." },
  zh: { 地球: "第三颗行星。" },
});
const wikiAt = ({ url }) => wiki({ url: `${url}/{language}/api.php` });

Deno.test("wiki gives the best page's intro and the next titles, in the query's language", async () => {
  const seen = [];
  await using server = standIn((request) => (seen.push(request), offline.fetch(request)));
  const look = (args) => use(wikiAt(server), args);
  const { content } = await look({ query: "earth & co" });
  assert.match(content, /^Earth: The third planet.*…\nOther pages: Moon$/);
  assert.ok(content.length < 850);
  assert.equal((await look({ query: "地球是什么" })).content, "地球: 第三颗行星。");
  assert.match((await look({ query: "Earth", language: "zh" })).content, /^No page matches/);
  assert.equal((await look({ query: "Earth", language: "fr" })).ok, false);
  assert.deepEqual(seen.map(({ url }) => new URL(url).searchParams.get("variant")), [null, "zh-cn", "zh-cn"]);
  assert.match(seen[0].headers.get("user-agent"), /^harnesslab\//);
  assert.equal((await use(wiki(offline), { query: "Mars" })).content, "Mars: It is red.");
});

Deno.test("wiki tries once more, and then blames the machine", async () => {
  const replies = [
    new Response("", { status: 503 }),
    undefined,
    Response.json({ error: { code: "ratelimited", info: "Wait." } }),
    Response.json({ status: "a proxy" }),
  ];
  const isMachine = (error) => !(error instanceof Refusal) && error.message.endsWith("add --wiki offline");
  await using server = standIn((request) => replies.shift() ?? offline.fetch(request));
  assert.ok((await use(wikiAt(server), { query: "Mars" })).ok);
  await assert.rejects(use(wikiAt(server), { query: "Mars" }), isMachine);
  const closed = standIn(offline.fetch);
  await closed[Symbol.asyncDispose]();
  await assert.rejects(use(wikiAt(closed), { query: "Mars" }), isMachine);
});

Deno.test("wiki shows the model a query that the API cannot read, and stops when it is told to", async () => {
  const stop = new AbortController();
  await using server = standIn(({ url }) => {
    if (url.includes("Mars")) stop.abort();
    return Response.json({ error: { code: "cirrussearch-regex-syntax-error", info: "Bad pattern." } });
  });
  assert.match((await use(wikiAt(server), { query: "insource:/(/" })).content, /^Error: Bad pattern/);
  await assert.rejects(use(wikiAt(server), { query: "Mars" }, stop.signal), { name: "AbortError" });
});

Deno.test("the wiki stand-in rejects what the API would", async () => {
  const ask = (fields, headers = { "user-agent": "test" }) =>
    offline.fetch(new Request(`http://127.0.0.1/en/api.php?format=json&formatversion=2&${fields}`, { headers }));
  const search = "action=query&generator=search&prop=extracts";
  assert.equal((await ask(`${search}&gsrsearch=Mars`, {})).status, 403);
  for (
    const [fields, code] of [
      ["action=find", "badvalue"],
      [`${search}&srsearch=Mars`, "missingparam"],
      [`${search}&gsrsearch=${"a".repeat(301)}`, "cirrussearch-query-too-long"],
    ]
  ) assert.equal((await (await ask(fields)).json()).error.code, code);
});
