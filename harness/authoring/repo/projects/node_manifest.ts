/** What a package.json says. */
import { posix } from "node:path";
import { parseJson } from "../../../input/json.ts";
import { type Files, textAt } from "../../../sandbox/files.ts";

export interface Manifest {
  readonly name?: string;
  readonly main?: string;
  readonly exports?: unknown;
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly packageManager?: string;
  readonly workspaces?: readonly string[] | { readonly packages?: readonly string[] };
  readonly engines?: { readonly node?: string };
  readonly volta?: { readonly node?: string };
  readonly devEngines?: { readonly runtime?: Runtime | readonly Runtime[] };
}

interface Runtime {
  readonly name?: string;
  readonly version?: string;
}

export function readManifest(files: Files, folder = "."): Manifest {
  const path = posix.join(folder, "package.json");
  return (parseJson(textAt(files, path), path, "Fix it") ?? {}) as Manifest;
}

/** The range of versions that it asks for, by the name of each package. */
export function neededPackages({ dependencies, devDependencies }: Manifest): Record<string, string> {
  return { ...dependencies, ...devDependencies };
}
