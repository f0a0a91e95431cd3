import assert from "node:assert/strict";
import { relative } from "node:path";
import { ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";

const [, section] = Deno.readTextFileSync(`${ROOT}docs/extending.md`).split("## The library");
const examples = [...section.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => code);
const outputs = [/giving up\.\n\[ "a.txt" \]/, /^compact 1\nuser_words 1\n$/, /^fail\n$/];

const files = examples.map((_, index) => `example${index + 1}.ts`);
const project = folder(Object.fromEntries(files.map((file, index) => [file, examples[index]])));
Deno.writeTextFileSync(`${project}/deno.json`, JSON.stringify({ links: [relative(project, ROOT)] }));

async function deno(args, cwd) {
  const { stdout, stderr, code } = await new Deno.Command(Deno.execPath(), { args, cwd, env: { NO_COLOR: "1" } })
    .output();
  assert.equal(code, 0, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("the library's examples in the docs type-check in a project of their own", async () => {
  assert.equal(examples.length, outputs.length);
  await deno(["check", "-q", ...files], project);
});

for (const [index, file] of files.entries()) {
  Deno.test(`the library's example ${index + 1} runs in that project`, async () => {
    const scope = [`--allow-read=.,${ROOT}`, "--allow-write=.", "--allow-env"];
    assert.match(await deno(["run", "-q", ...scope, `${project}/${file}`], folder()), outputs[index]);
  });
}
