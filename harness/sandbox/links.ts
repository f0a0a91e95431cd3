/** Links that sandboxed code has made. They are followed only in memory, or inside a sandbox: never on the host. */
import { posix } from "node:path";
import type { FileData } from "./file_data.ts";
import { fileOf, type Files, filesOf } from "./files.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { quoted, type Shell } from "./shell.ts";
import { WORKDIR } from "./system.ts";

/** As on Linux. */
const MAX_HOPS = 40;
const MAX_COPIES = 200_000;

export function linkTo(target: string): FileData {
  return { ...fileOf(target), link: target };
}

function regularFiles(entries: Files): Files {
  return new Map([...entries].filter(([, file]) => isRegular(file)));
}

export function isRegular(file: FileData): boolean {
  return file.link === undefined && !file.tooLarge;
}

/** The path that `path` leads to, which may not exist. Nothing if it leaves the workspace or goes in a circle. */
export function resolvePath(path: string, entries: Files): string | undefined {
  const resolved: string[] = [];
  const rest = path.split("/").reverse();
  let hops = 0;
  while (rest.length > 0) {
    const name = rest.pop()!;
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (resolved.pop() === undefined) return undefined;
      continue;
    }
    let target = entries.get([...resolved, name].join("/"))?.link;
    if (target === undefined) {
      resolved.push(name);
      continue;
    }
    if (++hops > MAX_HOPS) return undefined;
    if (target.startsWith("/")) {
      if (!`${target}/`.startsWith(`${WORKDIR}/`)) return undefined;
      target = target.slice(WORKDIR.length);
      resolved.length = 0;
    }
    rest.push(...target.split("/").reverse());
  }
  return resolved.join("/");
}

/** The regular files, with a copy in place of each link that leads to a file or a folder among them. */
export function withLinksAsCopies(entries: Files): Files {
  const files = new Map(regularFiles(entries));
  const links = [...entries].filter(([, file]) => file.link !== undefined).map(([path]) => path);
  const leadsTo = new Map<string | undefined, string[]>();
  for (const link of links) {
    const target = resolvePath(link, entries);
    leadsTo.set(target, [...leadsTo.get(target) ?? [], link]);
  }
  for (const path of links.length > 0 ? entries.keys() : []) {
    const file = entries.get(resolvePath(path, entries) ?? "");
    if (!file || !isRegular(file)) continue;
    files.set(path, file);
    for (let folder = posix.dirname(path); folder !== "." && files.size < MAX_COPIES; folder = posix.dirname(folder)) {
      for (const link of leadsTo.get(folder) ?? []) files.set(link + path.slice(folder.length), file);
    }
  }
  return files;
}

/** Makes the links among `entries` in `workspace`. A sandbox does it, since Deno allows no link under scoped permissions. */
export async function makeLinks(
  entries: Files,
  { workspace, shell, sandboxes, signal }: {
    workspace: string;
    shell: Shell;
    sandboxes: Sandboxes;
    signal: AbortSignal;
  },
): Promise<void> {
  const lines = [...entries].flatMap(([path, { link }]) =>
    link === undefined ? [] : [`mkdir -p -- ${quoted(posix.dirname(path))} && ln -s -- ${quoted(link)} ${quoted(path)}`]
  );
  if (lines.length === 0) return;
  await sandboxes.withFolder(filesOf({ "links.sh": lines.join("\n") }), (source) => {
    const mounts = [{ source, target: "/harnesslab-links" }];
    return shell({ script: ". /harnesslab-links/links.sh", workspace, mounts, seconds: 600 }, signal);
  });
}
