/** The binary's copy of tasks/: the text of each file, by task ("coding/invoice") and path. */
export type Pack = Readonly<Record<string, Readonly<Record<string, string>>>>;

let unpack: (() => Pack) | undefined;
let pack: Pack | undefined;

/** Called by the binary's entry point. Unpacking waits until a task is needed. */
export function usePack(source: () => Pack): void {
  unpack = source;
}

export function packed(): Pack | undefined {
  return pack ??= unpack?.();
}
