/** A workspace of several packages. It is installed in /deps, and its own packages then lead to the graded files. */
import { posix } from "node:path";
import { parse } from "yaml";
import { messageOf, UsageError } from "../../../input/errors.ts";
import { type Files, matchesGlob, textAt } from "../../../sandbox/files.ts";
import { quoted, shellWord } from "../../../sandbox/shell.ts";
import { type Manifest, neededPackages, readManifest } from "./node_manifest.ts";
import { scriptWithReport } from "./node_runners.ts";

export interface Member {
  readonly folder: string;
  readonly manifest: Manifest;
}

const REPORTS = ".test-reports";

export function workspaceMembers({ workspaces = [] }: Manifest, files: Files): Member[] {
  const listed = pnpmPackages(files) ?? ("packages" in workspaces ? workspaces.packages : workspaces);
  const patterns = Array.isArray(listed) ? listed.map(String) : [];
  const manifestGlob = (pattern: string): string => posix.join(pattern.replace(/^!/, ""), "package.json");
  const included = patterns.filter((pattern) => !pattern.startsWith("!")).map(manifestGlob);
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map(manifestGlob);
  return [...files.keys()]
    .filter((path) => path !== "package.json" && matchesGlob(path, included) && !matchesGlob(path, excluded))
    .map((path) => posix.dirname(path))
    .map((folder) => ({ folder, manifest: readManifest(files, folder) }));
}

function pnpmPackages(files: Files): unknown {
  try {
    return parse(textAt(files, "pnpm-workspace.yaml"))?.packages;
  } catch (error) {
    throw new UsageError(`Its pnpm-workspace.yaml is not valid: ${messageOf(error).split("\n")[0]}`);
  }
}

/**
 * For the end of the setup. Each link of the install is made to lead to /workspace or to /node_modules, so that a package
 * has one path and is loaded once. `link-packages` then gives each member the versions that are its own.
 */
export function linkingSteps(members: readonly Member[]): string[] {
  const folders = members.map(({ folder }) => shellWord(folder)).join(" ");
  const named = members.filter(({ manifest }) => typeof manifest.name === "string");
  const script = `#!/bin/sh
for folder in ${folders}; do
  [ -d "/deps/$folder/node_modules" ] && [ -d "/workspace/$folder" ] || continue
  mkdir -p "/workspace/$folder/node_modules"
  find "/deps/$folder/node_modules" -mindepth 1 -maxdepth 1 -exec ln -sf -t "/workspace/$folder/node_modules" {} +
done`;
  return [
    `find node_modules ${folders} -maxdepth 2 -type l ! -path '*/.*/*' > /tmp/links`,
    `for folder in ${folders}; do find "$folder"/node_modules/@*/ -maxdepth 1 -type l 2>/dev/null || :; done >> /tmp/links`,
    // All are read before any is changed, since one link may lead through another.
    `while read -r link; do readlink -m "$link"; echo "$link"; done < /tmp/links > /tmp/targets`,
    `sed -i 's|^/deps/node_modules/|/node_modules/|; /\\/node_modules\\//!s|^/deps|/workspace|' /tmp/targets`,
    `while read -r target && read -r link; do ln -sfn "$target" "$link"; done < /tmp/targets`,
    ...named.map(({ folder, manifest }) => {
      const link = shellWord(`node_modules/${manifest.name}`);
      const parent = shellWord(posix.dirname(`node_modules/${manifest.name}`));
      return `[ -d ${link} ] || { mkdir -p ${parent} && ln -sfn ${shellWord(`/workspace/${folder}`)} ${link}; }`;
    }),
    `printf '%s\\n' ${quoted(script)} > /deps/bin/link-packages && chmod +x /deps/bin/link-packages`,
  ];
}

/** `rootTest` is the one runner for the whole workspace, if there is one. Otherwise each member runs its own. */
export function workspaceTest(
  members: readonly Member[],
  { files, rootTest }: { files: Files; rootTest: string | undefined },
): { test: string; report?: string } | undefined {
  const tested = rootTest ? members : members.filter(({ manifest }) => scriptWithReport("npm test", manifest));
  if (tested.length === 0) return undefined;
  const builds = importedMembers(tested, members).filter((member) => needsBuild(member, files))
    .map(({ folder }) => inFolder(folder, "npm run build"));
  const runs = rootTest ? [rootTest] : [
    `mkdir -p ${REPORTS}`,
    ...tested.map(({ folder, manifest }, index) =>
      inFolder(folder, `REPORT=/workspace/${REPORTS}/${index} && ${scriptWithReport("npm test", manifest)}`)
    ),
  ];
  return {
    test: `{ ${["link-packages", ...builds, ...runs].join("; ")}; }`,
    ...!rootTest && { report: `${REPORTS}/*` },
  };
}

function inFolder(folder: string, command: string): string {
  return `(cd ${shellWord(folder)} && PATH=$PWD/node_modules/.bin:$PATH && ${command})`;
}

/** The members that `users` need, each after those that it needs itself. */
function importedMembers(users: readonly Member[], members: readonly Member[]): Member[] {
  const seen = new Set<Member>();
  const ordered: Member[] = [];
  const visit = (user: Member): void => {
    const needed = neededPackages(user.manifest);
    for (const member of members) {
      if (seen.has(member) || !Object.hasOwn(needed, member.manifest.name ?? "")) continue;
      seen.add(member);
      visit(member);
      ordered.push(member);
    }
  };
  users.forEach(visit);
  return ordered;
}

/** Whether it is imported from a file that git does not have. */
function needsBuild({ folder, manifest }: Member, files: Files): boolean {
  const entries = JSON.stringify([manifest.main, manifest.exports]).match(/[^"*]+\.[cm]?js(?=")/g) ?? [];
  return Boolean(manifest.scripts?.build) && entries.some((entry) => !files.has(posix.join(folder, entry)));
}
