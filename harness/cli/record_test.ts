import assert from "node:assert/strict";
import { REPLY_WRITERS } from "../models/mock/replies.ts";
import { readFolder, textOf } from "../sandbox/files.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { readTrace } from "../trajectory/trace.ts";

const KEY = "sk-real-0123456789abcdef";

/** Works, compacts, tells the model its keys, and prints the status of each request. */
const PROGRAM = `
const { OPENAI_BASE_URL: url, OPENAI_API_KEY: token, DEEPSEEK_API_KEY: key } = Deno.env.toObject();
async function send(path, body, bearer = token) {
  const headers = { authorization: "Bearer " + bearer };
  const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  console.log(response.status);
  return await response.json();
}
const user = (content) => ({ role: "user", content });
const request = (messages) => ({ model: "deepseek-flash", messages });
const ask = async (...messages) => (await send("/chat/completions", request(messages))).choices[0].message;

await send("/chat/completions", request([user("Hi")]), "guess");
const start = user("My keys are " + key + " and " + token + ". My password is Zq9Zq9Zq9. More words.".repeat(50));
const history = [start, await ask(start), user("Go on")];
const summary = await ask(...history, await ask(...history), user("Summarise"));
await ask(user("Earlier: " + summary.content));
console.log((await send("/models?limit=1")).error.message);
console.log(Deno.args[0]);
Deno.exit(7);
`;

Deno.test("record passes a program's output and exit code on, reports its compaction, and stores no key", async () => {
  await using server = standIn(async (request) => {
    if (request.method === "GET") return refusal(403, `No ${new URL(request.url).search} for ${KEY}`);
    const { messages } = await request.json();
    const message = {
      role: "assistant",
      content: `Reply ${server.requests.length} to ${messages[0].content.slice(0, 150)}`,
    };
    const usage = { prompt: 1000 * messages.length, cached: 0, output: 10 };
    return REPLY_WRITERS.chat({ model: "m", id: "1", message, isCutOff: false, usage }, { stream: false });
  });
  const cwd = folder({ "program.js": PROGRAM });
  const program = [Deno.execPath(), "run", "--allow-env", "--allow-net=127.0.0.1", "program.js", "--json $HOME *"];
  const flags = ["--backend", "deepseek", "--base-url", server.url, "--out", "o"];
  const { code, stdout, stderr } = await cli(["record", ...flags, "--", ...program], {
    cwd,
    env: { DEEPSEEK_API_KEY: KEY, NO_COLOR: "1" },
  });
  assert.equal(stdout, "401\n200\n200\n200\n200\n403\nNo ?limit=1 for [key]\n--json $HOME *\n", stderr);
  assert.equal(code, 7);
  assert.match(
    stderr,
    /Recorded 4 model calls[^]*Before step 3: from 3.*to 1.*tokens[^]*1 request failed: .*lacks the token/,
  );
  assert.deepEqual(server.requests.map(({ headers }) => headers.get("authorization")), Array(4).fill(`Bearer ${KEY}`));

  const record = JSON.parse(Deno.readTextFileSync(`${cwd}/o/record.json`));
  assert.deepEqual(record.calls.map(({ role, count }) => [role, count]), [["agent", 3], ["summary", 1]]);
  assert.deepEqual([record.exit_code, record.usage.prompt], [7, 10_000]);
  assert.ok(record.cost_usd > 0);
  const [, token] = /and (\S+)\./.exec(server.requests[0].body.messages[0].content);
  const stored = [...readFolder(`${cwd}/o`).values()].map(textOf).join("\n") + stderr;
  assert.match(stored, /My keys are \[key\] and \[key\]/);
  assert.deepEqual([KEY, token, "Zq9"].filter((secret) => stored.includes(secret)), []);
  assert.match(server.requests[0].body.messages[0].content, /My password is Zq9Zq9Zq9/);
  const modes = ["", "trace.jsonl", "record.json", "report.html"].map((name) => Deno.statSync(`${cwd}/o/${name}`).mode);
  assert.deepEqual(modes.map((mode) => mode & 0o777), [0o700, 0o600, 0o600, 0o600]);
  assert.equal(Deno.readTextFileSync(`${cwd}/o/.gitignore`), "*\n");

  const analysed = await cli(["harnesslab", "analyze", "o", "--json", "--out", "again"], { cwd });
  const [session] = JSON.parse(analysed.stdout).sessions;
  assert.deepEqual([session.cost_usd, session.compactions.length], [record.cost_usd, 1]);
  assert.match(Deno.readTextFileSync(`${cwd}/o/report.html`), /What compaction did to your words[^]*id="transcript:/);
});

Deno.test("record counts an advisor's call at that model's price, also toward the limit", async () => {
  const counts = (input_tokens, output_tokens) => ({ input_tokens, output_tokens, cache_read_input_tokens: 0 });
  const iterations = [
    { type: "message", ...counts(3000, 300) },
    { type: "advisor_message", model: "claude-opus-4-6", ...counts(80_000, 4000) },
  ];
  const usage = { ...counts(3000, 300), iterations };
  await using server = standIn(() => Response.json({ type: "message", content: [], stop_reason: "end_turn", usage }));
  const program = `const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key } = Deno.env.toObject();
    const body = JSON.stringify({ model: "claude-sonnet-4-6", max_tokens: 500, messages: [{ role: "user", content: "Hi" }] });
    await (await fetch(url + "/v1/messages", { method: "POST", headers: { "x-api-key": key }, body })).text();`;
  const flags = ["--backend", "anthropic", "--base-url", server.url, "--max-cost", "0.4", "--json"];
  const { stdout, stderr } = await cli(["record", ...flags, "--", Deno.execPath(), "eval", program], {
    cwd: folder(),
    env: { ANTHROPIC_API_KEY: KEY },
  });
  assert.partialDeepStrictEqual(JSON.parse(stdout || assert.fail(stderr)), {
    cost_usd: 0.5135,
    limit_reached: "--max-cost 0.4 was reached",
  });
});

Deno.test("record says so if it has no program, or if the program never calls the gateway", async () => {
  const cwd = folder();
  const unnamed = await cli(["record"], { cwd });
  assert.match(unnamed.stderr, /Name the program to record/);
  const missing = await cli(["record", "--", "no-such-program"], { cwd });
  assert.match(missing.stderr, /no-such-program: not found[^]*No model call came through/);
  assert.deepEqual([unnamed.code, missing.code], [2, 127]);
});

const LONG_PROGRAM = `
const { OPENAI_BASE_URL: url, OPENAI_API_KEY: token } = Deno.env.toObject();
for (const word of ["one ", "two ", "three "]) {
  const body = JSON.stringify({ model: "mock", messages: [{ role: "user", content: word.repeat(2000) }] });
  const response = await fetch(url + "/chat/completions", { method: "POST", headers: { "x-api-key": token }, body });
  console.log((await response.json()).choices.length);
}
Deno.exit(7);
`;

Deno.test("bubblewrap: on a full disk the program goes on, with one warning, the totals and its exit code", {
  ignore: noBubblewrap(),
}, () => {
  const cwd = folder({ "program.js": LONG_PROGRAM });
  const deno = Deno.execPath();
  const record = (out) => `${deno} task -q --config ${ROOT}deno.json record --out ${out} -- ${deno} run -A program.js`;
  // The disk fills in the second call. In the next run it is full from the start, and stderr goes there too.
  const script = `${record("disk/a")} >out 2>err; echo $? >>out; cp -r disk/a saved; ` +
    `${record("disk/b")} >>out 2>disk/err; echo $? >>out`;
  sh(
    `mkdir disk; env -u INIT_CWD NO_COLOR=1 bwrap --dev-bind / / --size 16384 --tmpfs ${cwd}/disk sh -c '${script}'`,
    cwd,
  );
  const stderr = Deno.readTextFileSync(`${cwd}/err`);
  assert.equal(Deno.readTextFileSync(`${cwd}/out`), "1\n1\n1\n7\n".repeat(2), stderr);
  assert.equal(stderr.match(/the disk is full/g).length, 1);
  assert.match(stderr, /Recorded 3 model calls[^]*total +3 .*\$\d[^]*Only a part of the results was saved/);
  assert.doesNotMatch(stderr, /^ +at |failed/m);
  assert.deepEqual([...readFolder(`${cwd}/saved`).keys()], [".gitignore", "trace.jsonl"]);
  assert.deepEqual(readTrace(`${cwd}/saved/trace.jsonl`).map(({ type }) => type), ["models", "call"]);
});
