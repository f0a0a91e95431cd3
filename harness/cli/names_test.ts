/** Names that mean something to JavaScript or to a list. */
import assert from "node:assert/strict";
import { configSchema } from "../experiment/settings.ts";
import { readYaml } from "../input/yaml.ts";
import { recordOf } from "../results/record.ts";
import { cli } from "../testing/cli.ts";
import { folder, readLines } from "../testing/folders.ts";
import { inFolder } from "../testing/tasks.ts";
import { trajectoryOf } from "../trajectory/recorder.ts";
import { VARIANTS } from "../variants/mod.ts";

const NAMES = ["__proto__", "constructor", "toString", "__proto___"];
const configFrom = (text) => readYaml({ name: "c.yaml", bytes: new TextEncoder().encode(text) }, configSchema);
const task = (more = "") => ({
  "task.yaml": `prompt: Say done.\nchecks: [{ name: said, answer: Done }]\n${more}`,
  "playbook.yaml": "turns: [{ answer: Done. }]",
});

Deno.test("an arm, a task and a tag may be named like a member of every object", async () => {
  const cwd = folder({
    ...Object.assign({}, ...NAMES.map((name) => inFolder(`all/${name}`, task(`tags: [${name}]`)))),
    "c.yaml": `tasks: all\nruns: 1\narms:\n${NAMES.map((name) => `  ${name}: { strategy: full }\n`).join("")}`,
  });
  const { stdout, stderr } = await cli(["experiment", "--config", "c.yaml", "--out", "o", "--json"], { cwd });
  const { arms } = JSON.parse(stdout || assert.fail(stderr));
  assert.deepEqual(arms.map(({ name, passed, by_tag }) => [name, passed, by_tag.length]), NAMES.map((n) => [n, 4, 4]));
  for (
    const args of [
      ["experiment", "--resume", "o"],
      ["report", "o", "--baseline", "constructor", "--out", "r", "--csv", "e.csv", "--atif", "atif"],
      ["replay", "o", "--episode", "__proto__.__proto__.1"],
    ]
  ) assert.equal((await cli(args, { cwd })).code, 0, args.join(" "));
  assert.equal(readLines(`${cwd}/o/episodes.jsonl`).length, 16);
});

Deno.test("no mapping of names in a config loses one, and a fault names the right key and line", () => {
  const each = (value) => `{ ${NAMES.map((name) => `${name}: ${value}`).join(", ")} }`;
  const { servers, options, extra_body, variants } = configFrom([
    `servers: ${each(`{ command: run, env: ${each("a")} }`)}`,
    `options: ${each(1)}`,
    `extra_body: ${each(1)}`,
    `variants: { route_tools: { keywords: ${each("a")} }, coerce_args: { aliases: ${each("a")} } }`,
  ].join("\n"));
  const { route_tools: { keywords }, coerce_args: { aliases } } = variants;
  for (const mapping of [servers, servers.constructor.env, options, extra_body, keywords, aliases]) {
    assert.deepEqual(Object.keys(mapping), NAMES);
  }
  assert.throws(
    () => configFrom("arms:\n  full:\n  __proto__:\n    max_steps: 0"),
    /c.yaml:4: arms.__proto__.max_steps: /,
  );
  for (const name of NAMES) assert.throws(() => configFrom(`variants: { ${name}: {} }`), /unknown key/);
});

Deno.test("route_tools finds the domain of a server with any name", async () => {
  const tools = ["constructor", "other"].map((server) => ({ name: "get", server }));
  const hook = await VARIANTS.route_tools.create({ core: [], keywords: {} }, { notice() {} });
  const history = [{ role: "user", content: "Ask the constructor." }];
  assert.deepEqual((await hook.beforeRequest({ tools, notes: [] }, { history, view: history })).tools, [tools[0]]);
});

Deno.test("notices of any kind are counted", () => {
  const events = [...NAMES, ...NAMES].map((kind) => ({ type: "notice", kind, detail: "" }));
  const { notices } = recordOf({ trajectory: trajectoryOf(events, {}), stop: "done", checks: [], constraints: [] }, {});
  assert.deepEqual(Object.entries(notices), NAMES.map((name) => [name, 2]));
});

Deno.test("a path with a comma can be named by a flag and in a config, alone or in a list", async () => {
  const cwd = folder({
    ...inFolder("lab/a, b", task()),
    ...inFolder("lab/x,y/c,d", task()),
    ...inFolder("lab/e", task()),
    "lab/c.yaml": "tasks: a, b,e",
  });
  const ran = async (...flags) => {
    const out = crypto.randomUUID();
    const { code, stderr } = await cli(["experiment", "--strategies=full", "--runs=1", "--out", out, ...flags], {
      cwd,
    });
    assert.equal(code, 0, stderr);
    return { out, tasks: readLines(`${cwd}/${out}/episodes.jsonl`).map(({ task }) => task).sort() };
  };
  const { out, tasks } = await ran("--tasks", "lab/a, b,lab/e,lab/x,y/c,d");
  assert.deepEqual(tasks, ["a, b", "c,d", "e"]);
  assert.equal((await cli(["experiment", "--resume", out], { cwd })).code, 0);
  assert.deepEqual((await ran("--config", "lab/c.yaml")).tasks, ["a, b", "e"]);
  assert.deepEqual((await ran("--tasks", "lab", "--skip", "c\\,d,lab/a, b")).tasks, ["e"]);
});
