/** `protect` in one folder of one agent: what is there, and the changes that install or remove it. */
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "../../input/errors.ts";
import { decodeText, readUserFile } from "../../input/files.ts";
import { parseJson } from "../../input/json.ts";
import { isMapping } from "../../input/mappings.ts";
import { filesOf, isFree, isLink, removeFolder, statOf, under, writeFiles } from "../../sandbox/files.ts";
import { mayUse } from "../../sandbox/permissions.ts";
import { PRIVATE_FILE } from "../../sandbox/private_files.ts";
import { PROTECTED_AGENTS, type ProtectedAgent } from "./agents.ts";
import { hookFiles, type Runtime } from "./files.ts";
import { type Added, hookIn, withHook, withoutHook } from "./settings.ts";

export interface Change {
  /** The settings file, if that changes. `null` is a file that is not there. */
  readonly settings?: { readonly path: string; readonly before: string | null; readonly after: string | null };
  /** Our own folder and files, if they change. */
  readonly own: readonly string[];
  apply(): void;
}

/** What `--remove` needs to give back what was there. It holds none of the user's settings. */
interface Receipt {
  readonly added?: Added;
  /** The settings file, if it was blank. `null` if there was none. */
  readonly blank?: string | null;
  /** How many folders above ours the install made. */
  readonly madeFolders: number;
}

const RECEIPT = "installed.json";
const COPY = "settings.before";
const EMPTY = "{}\n";

export class Installation {
  readonly agent: ProtectedAgent;
  readonly folder: string;
  readonly #settingsPath: string | undefined;
  readonly #ownPaths: string[];

  constructor(readonly name: string, readonly place: { readonly root: string; readonly isGlobal: boolean }) {
    const { folder, hook, loader } = this.agent = PROTECTED_AGENTS[name]!;
    this.folder = join(place.root, folder);
    this.#settingsPath = hook && join(place.root, place.isGlobal ? hook.global : hook.project);
    this.#ownPaths = [this.folder, ...loader && !loader.startsWith(`${folder}/`) ? [join(place.root, loader)] : []];
  }

  /** Whether the agent will find it. */
  get isThere(): boolean {
    if (!this.#settingsPath) return statOf(join(this.place.root, this.agent.loader!)) !== undefined;
    const text = this.#readSettings();
    return !!text?.trim() && hookIn({ name: this.#settingsPath, text }) !== undefined;
  }

  get installedAt(): number | undefined {
    return statOf(join(this.folder, RECEIPT))?.mtime?.getTime();
  }

  /** Nothing if all is as it should be. */
  toInstall(runtime: Runtime): Change | undefined {
    const { root } = this.place;
    const { files, entry } = hookFiles(this.name, { root, runtime });
    let receipt = this.#receipt() ?? { madeFolders: missingFolders(dirname(this.folder)) };
    const before = this.#readSettings();
    let after = before;
    if (entry) {
      const name = this.#settingsPath!;
      const present = before?.trim() ? hookIn({ name, text: before }) : undefined;
      if (JSON.stringify(present) !== JSON.stringify(entry)) {
        const plain = this.#withoutOurs(before, receipt);
        const { text, added } = withHook({ name, text: plain?.trim() ? plain : EMPTY }, entry);
        receipt = { madeFolders: receipt.madeFolders, added, ...!plain?.trim() && { blank: plain } };
        after = text;
      }
    }
    // The receipt comes first, so that a folder that was written in part is still known as ours.
    const wanted = { [`${this.agent.folder}/${RECEIPT}`]: `${JSON.stringify(receipt)}\n`, ...files };
    const isCurrent = Object.entries(wanted).every(([path, text]) => textOrNull(join(root, path)) === text);
    if (isCurrent && after === before) return undefined;
    return {
      ...after !== before && { settings: { path: this.#settingsPath!, before, after } },
      own: this.#ownPaths,
      apply: () => {
        this.#removeOwn();
        writeFiles(this.folder, under(filesOf(wanted), this.agent.folder));
        if (this.#ownPaths[1]) Deno.writeTextFileSync(this.#ownPaths[1], files[this.agent.loader!]!);
        if (after !== before) this.#writeSettings({ before, after });
      },
    };
  }

  /** Nothing if it is not installed. */
  toRemove(): Change | undefined {
    const receipt = this.#receipt();
    const before = this.#readSettings();
    const after = this.#withoutOurs(before, receipt);
    const own = this.#ownPaths.filter((path) => statOf(path));
    if (own.length === 0 && after === before) return undefined;
    return {
      ...after !== before && { settings: { path: this.#settingsPath!, before, after } },
      own,
      apply: () => {
        if (after !== before) this.#writeSettings({ before, after });
        this.#removeOwn();
        removeEmptyFolders(dirname(this.folder), receipt?.madeFolders ?? 0);
      },
    };
  }

  /** Refuses a folder or file of our name that we did not write. */
  #receipt(): Receipt | undefined {
    const path = join(this.folder, RECEIPT);
    const text = textOrNull(path);
    const [folder, loader] = this.#ownPaths;
    const isOthersFolder = isLink(folder!) || (text === null && !isFree(folder!));
    const isOthersLoader = loader && (isLink(loader) || textOrNull(loader)?.includes("harnesslab protect") === false);
    if (isOthersFolder || isOthersLoader) {
      throw new UsageError(
        `${isOthersFolder ? folder : loader} was not written by protect. Move it away, and try again`,
      );
    }
    const copy = join(this.folder, COPY);
    if (statOf(copy)) {
      throw new UsageError(
        `${copy} holds your settings from before a write that failed. Check them, and then delete it`,
      );
    }
    const receipt = text === null ? undefined : parseJson(text, path, "Delete its folder, and try again");
    return isMapping(receipt) ? receipt as unknown as Receipt : undefined;
  }

  #withoutOurs(text: string | null, receipt: Receipt | undefined): string | null {
    if (!text?.trim()) return text;
    const plain = withoutHook({ name: this.#settingsPath!, text }, receipt?.added);
    return plain !== text && plain.trim() === EMPTY.trim() && receipt?.blank !== undefined ? receipt.blank : plain;
  }

  #readSettings(): string | null {
    return this.#settingsPath ? textOrNull(this.#settingsPath) : null;
  }

  /** It is written in place, so that a link, the mode and the owner stay. A copy is kept until that has worked. */
  #writeSettings({ before, after }: { before: string | null; after: string | null }): void {
    const path = this.#settingsPath!;
    if (this.#readSettings() !== before) throw new UsageError(`${path} has just changed. Try again`);
    if (after === null) return Deno.removeSync(path);
    const copy = join(this.folder, COPY);
    Deno.mkdirSync(this.folder, { recursive: true });
    Deno.writeTextFileSync(copy, before ?? "", PRIVATE_FILE);
    try {
      Deno.writeTextFileSync(path, after);
    } catch (error) {
      if (textOrNull(path) === before) Deno.removeSync(copy);
      throw new UsageError(
        `Cannot write ${path}: ${messageOf(error)}${statOf(copy) ? `\nIts text is in ${copy}` : ""}`,
      );
    }
    Deno.removeSync(copy);
  }

  #removeOwn(): void {
    for (const path of this.#ownPaths.filter((path) => statOf(path))) removeFolder(path);
  }
}

/** With its byte order mark. */
function textOrNull(path: string): string | null {
  if (!statOf(path)) return null;
  const bytes = readUserFile(path);
  return (bytes[0] === 0xef ? "\ufeff" : "") + decodeText(bytes, path);
}

function missingFolders(path: string): number {
  return mayUse(path, "read") && !statOf(path) ? 1 + missingFolders(dirname(path)) : 0;
}

function removeEmptyFolders(path: string, count: number): void {
  if (count === 0 || !mayUse(path, "write") || !isFree(path)) return;
  Deno.removeSync(path);
  removeEmptyFolders(dirname(path), count - 1);
}
