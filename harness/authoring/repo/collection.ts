/** A folder of tasks that is filled one try at a time, and that remembers each try, so that a command can go on. */
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../input/errors.ts";
import { checked, readJsonLines, wholeLength } from "../../input/json.ts";
import { type Files, removeFolder, requireFree, statOf, writeFiles } from "../../sandbox/files.ts";
import { Unavailable } from "../../sandbox/programs.ts";
import { SetupFailed } from "../../sandbox/sandboxes.ts";
import { brief } from "../../text/shorten.ts";
import type { BuiltTask } from "./build.ts";
import { dropTests, type UnreliableTests } from "./unreliable_tests.ts";

const RECORD = ".tried.jsonl";
/** The loader passes over a folder whose name starts with a dot. */
const UNFINISHED = ".unfinished";
const SET_ASIDE = ".unreliable-";
const MAX_SETUP_FAILURES = 8;

const names = z.array(z.string()).readonly();
const headerShape = z.object({ settings: z.string(), head: z.string() });
const tryShape = z.object({
  key: z.string(),
  /** Why it was passed over. */
  reason: z.string().optional(),
  /** The folder of the task that it gave. */
  task: z.string().optional(),
  thin: z.boolean().optional(),
  goals: names.optional(),
  /** On a line of its own: tests that no task of the folder may require. */
  unreliable: names.optional(),
  /** For a commit that a chain can use. */
  usable: z.object({ goals: names, hints: z.object({ symptoms: names, outdated: names }) }).optional(),
});

export type Try = z.output<typeof tryShape>;

export interface CollectionOptions {
  /** All that decides what a try gives. A folder goes on only with the same. */
  readonly settings: string;
  /** Where the search starts. The folder keeps the one that it began with. */
  readonly head: string;
  /** Goes into each task's folder. */
  readonly extraFiles: Files;
  /** Without the network, a setup that fails once will fail every time. */
  readonly hasNetwork: boolean;
  readonly signal: AbortSignal;
  tell(line: string): void;
}

export class Collection {
  readonly head: string;
  /** The tries that this command has made or met again. */
  readonly tries: Try[] = [];
  readonly unreliable: UnreliableTests = {
    has: (name) => this.#unreliable.has(name),
    add: (names) => this.#distrust(names),
  };
  readonly #unreliable = new Set<string>();
  readonly #earlier = new Map<string, Try>();
  readonly #record: string;
  #setupFailures = 0;

  constructor(readonly folder: string, readonly options: CollectionOptions) {
    const record = this.#record = join(folder, RECORD);
    const hasRecord = statOf(record) !== undefined;
    if (!hasRecord) requireFree(folder);
    const [first, ...rest] = hasRecord ? readJsonLines(record) : [];
    const header = first ? checked<typeof options>(first.value, { shape: headerShape, place: record }) : options;
    for (const { value, line } of rest) {
      const earlier = checked<Try>(value, { shape: tryShape, place: `${record}:${line}` });
      if (!earlier.unreliable) this.#earlier.set(earlier.key, earlier);
      for (const name of earlier.unreliable ?? []) this.#unreliable.add(name);
    }
    // Tries that gave nothing, as with a wrong --test, do not bind the folder.
    const isBound = [...this.#earlier.values()].some(({ reason }) => !reason);
    const isSame = header.settings === options.settings;
    if (isBound && !isSame) {
      throw new UsageError(
        `${folder} was begun with other flags or other rules.\nGive the same ones, or name another folder`,
      );
    }
    this.head = isBound ? header.head : options.head;
    if (first && isSame && header.head === this.head) {
      // A line that was cut off would spoil the next one.
      Deno.truncateSync(record, wholeLength(Deno.readFileSync(record)));
    } else {
      this.#earlier.clear();
      this.#unreliable.clear();
      Deno.mkdirSync(folder, { recursive: true });
      Deno.writeTextFileSync(record, `${JSON.stringify({ settings: options.settings, head: this.head })}\n`);
    }
  }

  /** A task that the user has removed does not count, and is not made again. */
  get tasks(): Try[] {
    return this.tries.filter(({ task }) => task && statOf(join(this.folder, task)));
  }

  /** Does `work` unless the record has it. A `UsageError` is a reason to pass over it. */
  async tryOnce(key: string, { label, work }: { label: string; work(): Promise<Omit<Try, "key">> }): Promise<Try> {
    const result = this.#earlier.get(key) ?? await this.#try(key, { label, work });
    this.tries.push(result);
    return result;
  }

  /** A task appears whole or not at all. One that is there already stays, since the user may have edited it. */
  add(name: string, { files, isThin, goals, notes }: BuiltTask): Omit<Try, "key"> {
    const unfinished = join(this.folder, UNFINISHED);
    if (statOf(unfinished)) removeFolder(unfinished);
    if (!statOf(join(this.folder, name))) {
      writeFiles(unfinished, new Map([...files, ...this.options.extraFiles]));
      Deno.renameSync(unfinished, join(this.folder, name));
    }
    this.options.tell([`  Task ${this.tasks.length + 1}: ${name}`, ...notes].join("\n    "));
    return { task: name, thin: isThin, goals };
  }

  /** A task that has no other goal is set aside, in a folder that the loader passes over. */
  #distrust(names: readonly string[]): void {
    const added = names.filter((name) => !this.#unreliable.has(name));
    if (added.length === 0) return;
    for (const name of added) this.#unreliable.add(name);
    for (const { task, goals } of this.tasks) {
      // Without its goals, we cannot tell whether the task would then pass untouched.
      if (!goals) continue;
      const folder = join(this.folder, task!);
      if (goals.every((name) => this.#unreliable.has(name))) {
        Deno.renameSync(folder, join(this.folder, SET_ASIDE + task));
        this.options.tell(`  Moved ${task} to ${SET_ASIDE}${task}: each test that it must fix has proved unreliable.`);
        continue;
      }
      const dropped = dropTests(folder, new Set(added));
      if (dropped.length > 0) this.options.tell(`  Taken out of ${task}, as unreliable: ${brief(dropped.join(", "))}.`);
    }
    this.#store({ key: "unreliable tests", unreliable: added });
  }

  async #try(key: string, { label, work }: { label: string; work(): Promise<Omit<Try, "key">> }): Promise<Try> {
    this.options.signal.throwIfAborted();
    this.options.tell(label);
    try {
      const result = this.#store({ key, ...await work() });
      this.#setupFailures = 0;
      return result;
    } catch (error) {
      // What fails because the user stopped it must be tried again.
      this.options.signal.throwIfAborted();
      if (!(error instanceof UsageError) || error instanceof Unavailable) throw error;
      const isSetup = error instanceof SetupFailed;
      if (isSetup && (!this.options.hasNetwork || ++this.#setupFailures >= MAX_SETUP_FAILURES)) throw error;
      // The lines after the first are advice for one who chose this commit.
      const reason = error.message.split("\n")[0]!;
      this.options.tell(`  Passed over. ${reason}`);
      // A download that failed may work next time.
      return isSetup ? { key, reason } : this.#store({ key, reason });
    }
  }

  #store(result: Try): Try {
    Deno.writeTextFileSync(this.#record, `${JSON.stringify(result)}\n`, { append: true });
    return result;
  }
}
