import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../testing/cli.ts";

function proseOf(path) {
  return Deno.readTextFileSync(join(ROOT, path)).replace(/^ *```[^]*?^ *```/gm, "");
}

/** As GitHub makes them from headings. */
function anchorsOf(path) {
  return [...proseOf(path).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-")
  );
}

function relativeLinksOf(page) {
  const links = [...proseOf(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\(([^)\s]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => !/^\w+:/.test(link));
}

function resolves(link, page) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  if (!existsSync(join(ROOT, target))) return false;
  return anchor === undefined || anchorsOf(target).includes(anchor);
}

Deno.test("every relative link and anchor in the README, the changelog and docs/ resolves", () => {
  const docs = readdirSync(`${ROOT}docs`, { recursive: true }).filter((path) => path.endsWith(".md"));
  const broken = ["README.md", "CHANGELOG.md", ...docs.map((path) => join("docs", path))].flatMap((page) =>
    relativeLinksOf(page).filter((link) => !resolves(link, page)).map((link) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
