import assert from "node:assert/strict";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { obtainImage } from "./container.ts";
import { fullImageName, unresolvedNames } from "./image_names.ts";
import { hostEnvironment } from "./programs.ts";

/** A Podman with no search registries, and no network. It knows the alias `mine`, and builds need `python:3.12`. */
const PODMAN = `#!/bin/sh
here=\${0%/*}
for name; do :; done
refuse() { echo "Error: short-name \\"$1\\" did not resolve to an alias" >&2; exit 125; }
case "$1 $name" in
  "image "*) test -f "$here/ready" && echo {};;
  "pull "*missing) echo "Error: manifest unknown" >&2; exit 125;;
  "pull mine" | "pull "*.*/*) echo "$name" >> "$here/pulled"; : > "$here/ready";;
  "pull "*) refuse "$name";;
  "build "*) test -f "$here/pulled" -a ! -f "$name/broken" || refuse python:3.12;;
esac`;

/** What was pulled. The PATH holds only the stand-in. */
async function pulledFor(name, files) {
  const bin = folder({ podman: PODMAN });
  Deno.chmodSync(`${bin}/podman`, 0o755);
  const { PATH } = hostEnvironment;
  hostEnvironment.PATH = bin;
  try {
    const build = files && { folder: folder(files), network: false };
    await obtainImage(name, { engine: "podman", build, signal: never });
    return Deno.readTextFileSync(`${bin}/pulled`).trim();
  } finally {
    hostEnvironment.PATH = PATH;
  }
}

Deno.test("a short image name means what it does to Docker", () => {
  assert.equal(fullImageName("python:3.12"), "docker.io/library/python:3.12");
  assert.equal(fullImageName("team/tool@sha256:ab"), "docker.io/team/tool@sha256:ab");
  for (const name of ["localhost/a:1", "host:5000/a", "example.com/team/a"]) assert.equal(fullImageName(name), name);
});

Deno.test("a short name that Podman refuses is pulled by its full name, for a task and for a build", async () => {
  assert.equal(await pulledFor("python:3.12"), fullImageName("python:3.12"));
  assert.equal(await pulledFor("mine"), "mine");
  await assert.rejects(pulledFor("missing"), /Cannot pull the image missing: Error: manifest unknown/);
  const files = { Dockerfile: "FROM python:3.12" };
  assert.equal(await pulledFor("localhost/task", files), fullImageName("python:3.12"));
  await assert.rejects(pulledFor("localhost/task", { ...files, broken: "" }), /Cannot build the image/);
});

Deno.test("when Podman names no image, the Dockerfile's short base images are meant", () => {
  const dockerfile =
    "FROM --platform=linux/amd64 golang:1 AS Build\nfrom build\nFROM scratch\nFROM a.example/b\nFROM team/c";
  const complaint = "short-name resolution enforced but cannot prompt without a TTY";
  assert.deepEqual(unresolvedNames(complaint, dockerfile), ["golang:1", "team/c"]);
  assert.deepEqual(unresolvedNames("exit status 1", dockerfile), []);
});
