import assert from "node:assert/strict";
import { cli, finish, start } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";

const PROJECT = {
  "a.txt": "one\n",
  ".env": "KEY=sk-planted",
  ".git/config": "planted",
  ".gitignore": "build/\n*.pem\n",
  "key.pem": "planted",
};

/** A model that makes the call which the user's message spells, as `name {json}`, and otherwise says "Done." */
function obedient(before = () => {}) {
  return standIn(async (request) => {
    const { role, content } = (await request.json()).messages.at(-1);
    await before(content);
    const [, name, text] = role === "user" && /^(\w+) (\{.*)/.exec(content) || [];
    const reply = name
      ? { tool_calls: [{ index: 0, id: "c", function: { name, arguments: text } }] }
      : { content: "Done.\x1b[2J" };
    return events(delta(reply, "stop"), {
      choices: [],
      usage: { prompt_tokens: 1000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 500 } },
    });
  });
}

const backend = (
  server,
) => ["--backend", "llamacpp", "--base-url", server.url, "--prices", "input=1,cached=0,output=0"];
const edit = (old_text, new_text) => `edit_file ${JSON.stringify({ path: "a.txt", old_text, new_text })}`;
const read = (cwd, path) => Deno.readTextFileSync(`${cwd}/${path}`);
const turns = ({ body }) => body.messages.filter(({ role }) => role === "user").map(({ content }) => content);

Deno.test("a change is shown as a diff, and written only on a yes", async () => {
  await using server = obedient();
  const cwd = folder(PROJECT);
  const { stdout, stderr } = await cli(["agent", ...backend(server)], {
    cwd,
    input: [edit("one", "two"), "n", edit("one", "three"), "y"].join("\n"),
  });
  assert.match(
    stderr,
    /-one\n\+two\nWrite this\?[^]*the user declined[^]*-one\n\+three\nWrite this\?[^]*context 1.0k of 64.0k · cache hits 50% · \$0.0020/,
  );
  assert.deepEqual([read(cwd, "a.txt"), stdout], ["three\n", "Done.\\x1b[2J\n".repeat(2)]);
  assert.match(
    (await cli(["agent", ...backend(server), edit("three", "four")], { cwd })).stderr,
    /No answer can be read/,
  );
  assert.equal(read(cwd, "a.txt"), "three\n");
  assert.deepEqual([
    (await cli(["agent", ...backend(server), "--yes", edit("three", "four")], { cwd })).code,
    read(cwd, "a.txt"),
  ], [0, "four\n"]);
});

Deno.test("an edit that the user makes meanwhile is never overwritten", async () => {
  const cwd = folder(PROJECT);
  await using server = obedient((content) =>
    content.startsWith("edit") && Deno.writeTextFileSync(`${cwd}/a.txt`, "mine\n")
  );
  assert.match(
    (await cli(["agent", ...backend(server), "--yes", edit("one", "two")], { cwd })).stderr,
    /old_text is not in the file/,
  );
  assert.equal(read(cwd, "a.txt"), "mine\n");
});

Deno.test("system sandbox: .env, .git and ignored files are out of reach, and a command's writes need approval too", {
  ignore: noBubblewrap(),
}, async () => {
  await using server = obedient();
  const [cwd, outside] = [folder(PROJECT), folder()];
  Deno.symlinkSync(outside, `${cwd}/link`);
  const writes = [".env", "sub/.ENV.local", ".git/config", "key.pem", "link/x"].map((path) =>
    `write_file ${JSON.stringify({ path, content: "x" })}`
  );
  const command = (text) => `run_command ${JSON.stringify({ command: text })}`;
  const input = [
    'read_file {"path":".env"}',
    'search_files {"pattern":"plant.d"}',
    command(`cat .env .git/config key.pem ../../../../.env ${cwd}/.env`),
    command("echo x > .env"),
    ...writes,
  ];
  await cli(["agent", ...backend(server), "--yes"], { cwd, input: input.join("\n") });
  assert.equal(turns(server.requests.at(-1)).length, 9);
  assert.doesNotMatch(server.requests.at(-1).text, /planted/);
  assert.deepEqual([".env", ".git/config", "key.pem"].map((path) => read(cwd, path)), [
    "KEY=sk-planted",
    "planted",
    "planted",
  ]);
  assert.equal(sh(`ls ${outside}; ls -d ${cwd}/sub; true`), "");

  await cli(["agent", ...backend(server)], {
    cwd,
    input: [command("rm a.txt"), "no", command("mkdir build; touch build/x; cp a.txt b.txt"), "y"].join("\n"),
  });
  assert.equal(sh("ls", cwd), "a.txt\nb.txt\nkey.pem\nlink\n");
});

Deno.test("Ctrl-C keeps the conversation, which resumes with no flags, and branches without changing", async () => {
  const released = Promise.withResolvers();
  await using server = obedient((content) => content === "hang" && (child.kill("SIGINT"), released.promise));
  const cwd = folder(PROJECT);
  const child = start(["agent", ...backend(server), "--arm", "pinned"], { cwd, input: "first\nhang\nthird\n" });
  const { code, stderr } = await finish(child).finally(released.resolve);
  assert.deepEqual([code, /Stopped: cancelled/.test(stderr)], [0, true]);
  await cli(["agent", "--resume", "last", "fourth"], { cwd });
  assert.deepEqual(turns(server.requests.at(-1)), ["first", "hang", "third", "fourth"]);

  const stored = read(cwd, ".harnesslab/conversations/1/events.jsonl");
  const modes = ["", "conversations/1/events.jsonl"].map((path) => Deno.statSync(`${cwd}/.harnesslab/${path}`).mode);
  assert.deepEqual(modes.map((mode) => mode & 0o777), [0o700, 0o600]);
  await cli(["agent", "--resume", "1", "--branch", "1", "other"], { cwd });
  assert.deepEqual(turns(server.requests.at(-1)), ["first", "other"]);
  await cli(["agent", "--resume", "1"], { cwd, input: "/branch 3\nyet another\n" });
  assert.deepEqual(turns(server.requests.at(-1)), ["first", "hang", "third", "yet another"]);
  assert.equal(read(cwd, ".harnesslab/conversations/1/events.jsonl"), stored);
  assert.match(
    (await cli(["agent", "--list"], { cwd })).stdout,
    /1 +pinned +4 +fourth\n2 +pinned +1, turn 1 +2 +other\n3 +pinned +1, turn 3/,
  );
});

Deno.test("a file that the user changed, ignored or not, is not replaced until the model has read it again", async () => {
  const cwd = folder(PROJECT);
  const write = (path, content) => `write_file ${JSON.stringify({ path, content })}`;
  await using server = obedient((content) =>
    content === "pause" && ["a.txt", "build/b"].forEach((path) => Deno.writeTextFileSync(`${cwd}/${path}`, "mine"))
  );
  const input = [
    write("build/b", "v1"),
    "pause",
    write("a.txt", "v2"),
    write("build/b", "v2"),
    'read_file {"path":"./a.txt"}',
    write("a.txt", "v3"),
  ];
  const { stderr } = await cli(["agent", ...backend(server), "--yes"], { cwd, input: input.join("\n") });
  assert.deepEqual([read(cwd, "a.txt"), read(cwd, "build/b"), stderr.includes("+v2")], ["v3", "mine", false]);
});
