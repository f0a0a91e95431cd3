import assert from "node:assert/strict";
import * as fc from "fast-check";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, noPodman, sh, testImage } from "../testing/sandboxes.ts";
import { DEFAULT_LIMITS } from "./environment.ts";
import { FolderPair } from "./folder_pair.ts";
import { Sandboxes } from "./sandboxes.ts";
import { quoted } from "./shell.ts";

async function pairIn(image) {
  const sandboxes = new Sandboxes({ scratch: folder(), cache: folder(), signal: never });
  const shell = await sandboxes.shell({ ...DEFAULT_LIMITS, image, env: {}, mounts: [] });
  const folders = { original: folder(), copy: folder() };
  return { ...folders, pair: new FolderPair(folders, { shell, sandboxes }) };
}

/** Each path with its kind, mode, link and content. */
const described = (root) =>
  sh(`find . -mindepth 1 -printf '%p %y %m %l\\n' | sort; find . -type f -exec cksum {} + | sort`, root);

for (const [kind, ignore, image] of [["system", noBubblewrap(), () => {}], ["container", noPodman(), testImage]]) {
  Deno.test(`${kind} sandbox: changes go both ways, and each side keeps its own`, { ignore }, async () => {
    const { original, copy, pair } = await pairIn(image());
    const odd = quoted("-it's\n a . é");
    sh(`mkdir d e; echo 1 | tee d/a db gone ./${odd}; ln d/a twin; ln -s /etc up; mkfifo pipe`, original);
    await pair.updateCopy(never);
    assert.equal(described(copy), described(original));

    const open = Deno.openSync(`${copy}/db`);
    sh("echo 2 > db; rm gone; echo ours > ours", original);
    sh(`echo 3 > new; mv new d/a; echo 4 > ./${odd}; rmdir e; echo 5 > e; chmod +x e`, copy);
    await pair.updateCopy(never);
    await pair.updateOriginal(never);
    assert.equal(described(copy), described(original));
    assert.equal(sh(`cat twin db d/a ./${odd} e ours; ! test -e gone`, original), "1\n2\n3\n4\n5\nours\n");
    assert.equal(await new Response(open.readable).text(), "2\n");
  });
}

Deno.test("after any changes on either side, the folders are the same", { ignore: noBubblewrap() }, async () => {
  const { original, copy, pair } = await pairIn();
  const path = fc.constantFrom("a", "b", "a/a", "a/b", "b/a", "a/a/a");
  const step = fc.tuple(path, path, fc.nat(9)).chain(([one, other, digit]) =>
    fc.constantFrom(
      `echo ${digit} > ${one}`,
      `rm -rf ${one}; mkdir -p ${one}`,
      `rm -rf ${one}`,
      `mv ${one} ${other}`,
      `ln -s nowhere/${digit} ${one}`,
      `chmod 7${digit % 8}0 ${one}`,
    )
  );
  const rounds = await fc.sample(fc.tuple(fc.boolean(), fc.array(step, { minLength: 3 })), { seed: 1, numRuns: 20 });
  for (const [isInCopy, steps] of rounds) {
    const changed = isInCopy ? copy : original;
    sh(steps.join("; "), changed);
    const wanted = described(changed);
    await (isInCopy ? pair.updateOriginal(never) : pair.updateCopy(never));
    assert.deepEqual([described(original), described(copy)], [wanted, wanted], steps.join("; "));
  }
});

Deno.test("what cannot be read is not taken for deleted, and arrives when it can be", {
  ignore: noBubblewrap(),
}, async () => {
  const { original, copy, pair } = await pairIn();
  sh("mkdir d; echo 1 | tee d/a b", original);
  await pair.updateCopy(never);
  sh("echo 22 | tee d/a b c; chmod 0 d b c", original);
  await pair.updateCopy(never);
  assert.equal(sh("cat d/a b", copy), "1\n1\n");
  sh("chmod 700 d b c", original);
  await pair.updateCopy(never);
  assert.equal(sh("cat d/a b c", copy), "22\n22\n22\n");
});
