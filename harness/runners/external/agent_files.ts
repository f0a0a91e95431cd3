/** The folder of a user's own agent. */
import { join, posix } from "node:path";
import { UsageError } from "../../input/errors.ts";
import { hash } from "../../math/hash.ts";
import { entriesOf, statOf } from "../../sandbox/files.ts";
import { mountsOf } from "../../task/environment.ts";

export interface AgentFiles {
  /** Its real path. */
  readonly source: string;
  readonly hash: string;
}

/** Not looked into, and no part of the hash. */
const NOT_ITS_CODE = /^(node_modules|\.?venv|\.git|__pycache__|\.DS_Store)$/;
/** A new key makes no other agent. Stored results hold the hash, so this pattern must not change. */
const NOT_HASHED = /^\.env|\.env$/i;

export function inspectFiles(folder: string, { arm }: { arm: string }): AgentFiles {
  const place = `The arm "${arm}"`;
  if (!statOf(folder)?.isDirectory) {
    throw new UsageError(`${place}: "files" must be a folder, and ${folder} is none. Paths start at the config`);
  }
  const { source } = mountsOf([{ from: folder }], { folder: ".", place })[0]!;
  const hashes: string[] = [];
  const visit = (inner: string): void => {
    for (
      const { name, isFile, isDirectory } of entriesOf(join(source, inner)).filter(({ name }) =>
        !NOT_ITS_CODE.test(name)
      )
    ) {
      const path = posix.join(inner, name);
      if (/^(task\.(ya?ml|toml)|episodes\.jsonl)$/i.test(name)) {
        throw new UsageError(
          `${place}: its files hold ${path}, so the agent could read the answers. Give it a folder of its own`,
        );
      }
      if (isDirectory) visit(path);
      else if (isFile && !NOT_HASHED.test(name)) hashes.push(hash(path, Deno.readFileSync(join(source, path))));
    }
  };
  visit("");
  return { source, hash: hash(...hashes.sort()) };
}
