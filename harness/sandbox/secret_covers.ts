/** Hides the secret files in folders of the host that a sandbox is shown, by mounting an empty file over each. */
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { UsageError } from "../input/errors.ts";
import { entriesOf, matchesGlob, statOf, unlessMissing } from "./files.ts";
import { hostEnvironment } from "./programs.ts";
import { isSecretFile, isSecretPath, secretsNote } from "./secret_files.ts";
import type { Mount } from "./shell.ts";

export interface SecretOptions {
  /** The paths or globs of the secret files that the user lets in, from the current folder. */
  readonly allowedSecrets?: readonly string[] | undefined;
  /** Tells the user what was left out. */
  readonly tell?: ((note: string) => void) | undefined;
}

export const ALLOW_BY_FLAG = "add --allow-secrets PATH";

/** `globs` as paths from the current folder, however the user spelt them. */
export function fromCurrentFolder(globs: readonly string[]): string[] {
  return globs.map((glob) => {
    const path = shownPath(resolve(glob.replace(/^~(?=\/)/, hostEnvironment.HOME ?? "~")));
    return glob.endsWith("/") ? posix.join(path, "**") : path;
  });
}

export class SecretCovers {
  /** By the folder that they are in. */
  readonly #found = new Map<string, string[]>();
  readonly #told = new Set<string>();
  readonly #allowed: readonly string[];

  /** The empty file and the empty folder are kept in `cache`. */
  constructor(readonly options: SecretOptions & { readonly cache: string }) {
    this.#allowed = fromCurrentFolder(options.allowedSecrets ?? []);
  }

  /** `mounts`, each followed by its covers. A folder is searched once, until `forget`. */
  over(mounts: readonly Mount[]): Mount[] {
    return mounts.flatMap((mount) => {
      if (!this.#found.has(mount.source)) this.#found.set(mount.source, this.#search(mount.source));
      return [mount, ...this.#found.get(mount.source)!.flatMap((path) => this.#cover(mount, path))];
    });
  }

  forget(): void {
    this.#found.clear();
  }

  /** Nothing can be mounted over a file that has gone since the search. */
  #cover({ source, target }: Mount, path: string): Mount[] {
    const info = unlessUnreadable(() => Deno.lstatSync(join(source, path)));
    if (!info) return [];
    const empty = join(this.options.cache, info.isDirectory ? "empty-folder" : "empty");
    if (!statOf(empty)) {
      Deno.mkdirSync(info.isDirectory ? empty : dirname(empty), { recursive: true });
      if (!info.isDirectory) Deno.writeTextFileSync(empty, "");
    }
    return [{ source: empty, target: posix.join(target, path) }];
  }

  #search(source: string): string[] {
    // A path such as .aws/credentials may begin above the mount.
    const above = `${basename(dirname(source))}/${basename(source)}`;
    const isClosed = (path: string): boolean => !matchesGlob(shownPath(join(source, path)), this.#allowed);
    if (statOf(source)?.isDirectory) {
      const found = [...new Set(secretsUnder(source, { above, folder: "" }))].filter(isClosed);
      this.#tell(found.map((path) => shownPath(join(source, path))));
      return found;
    }
    if (!isSecretOnDisk(source, above) || !isClosed("")) return [];
    const path = shownPath(source);
    throw new UsageError(`The mount ${path} is a secret file. Mount less, or add --allow-secrets ${path}`);
  }

  #tell(paths: readonly string[]): void {
    const untold = paths.filter((path) => !this.#told.has(path));
    for (const path of untold) this.#told.add(path);
    if (untold.length > 0) this.options.tell?.(secretsNote(untold, ALLOW_BY_FLAG));
  }
}

/** A .git folder counts as one, since it holds the remotes' logins and every file that was ever committed. */
function* secretsUnder(root: string, { above, folder }: { above: string; folder: string }): Generator<string> {
  const entries = unlessUnreadable(() => entriesOf(join(root, folder)));
  // A command may still open a file by name in a folder that it cannot list.
  if (!entries && folder) yield folder;
  for (const { name, isFile, isDirectory, isSymlink } of entries ?? []) {
    const path = folder ? `${folder}/${name}` : name;
    if (isDirectory && name === ".git") yield path;
    else if (isDirectory) yield* secretsUnder(root, { above, folder: path });
    else if (isFile && isSecretOnDisk(`${root}/${path}`, `${above}/${path}`)) yield path;
    else if (isSymlink && isSecretPath(`${above}/${path}`)) yield* linkedFile(root, path);
  }
}

function isSecretOnDisk(full: string, path: string): boolean {
  const file = { size: () => Deno.statSync(full).size, text: () => Deno.readTextFileSync(full) };
  return unlessUnreadable(() => isSecretFile(path, file)) ?? false;
}

/** The file that a link leads to, if the mount holds it. */
function linkedFile(root: string, link: string): string[] {
  const path = relative(root, resolve(root, dirname(link), Deno.readLinkSync(join(root, link))));
  const isInside = path.split(sep)[0] !== "..";
  return isInside && unlessUnreadable(() => Deno.lstatSync(join(root, path)))?.isFile ? [path] : [];
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return unlessMissing(read);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}

function shownPath(path: string): string {
  return relative(Deno.cwd(), path).replaceAll(sep, "/");
}
