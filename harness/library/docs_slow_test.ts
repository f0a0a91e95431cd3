import assert from "node:assert/strict";
import { relative } from "node:path";
import { ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";

const [, section] = Deno.readTextFileSync(`${ROOT}docs/extending.md`).split("## The library");
const examples = [...section.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => code);
const outputs = [/giving up\.\n\[ "a.txt" \]/, /^compact 1\nuser_words 1\n$/, /^fail\n$/];

for (const [index, code] of examples.entries()) {
  Deno.test(`library example ${index + 1} of the docs type-checks and runs in a project of its own`, async () => {
    const cwd = folder({ "main.ts": code });
    Deno.writeTextFileSync(`${cwd}/deno.json`, JSON.stringify({ links: [relative(cwd, ROOT)] }));
    const args = ["run", "-q", "--check", `--allow-read=.,${ROOT}`, "--allow-write=.", "--allow-env", "main.ts"];
    const { stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd, env: { NO_COLOR: "1" } }).output();
    assert.match(new TextDecoder().decode(stdout), outputs[index], new TextDecoder().decode(stderr));
  });
}
