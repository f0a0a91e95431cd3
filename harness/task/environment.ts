/** What a task may ask of the host: variables and folders, and each only if the user has allowed it. */
import { join, resolve, sep } from "node:path";
import { z } from "zod";
import { UsageError } from "../input/errors.ts";
import { byName, mapping, oneOrMore, text } from "../input/schema.ts";
import { statOf } from "../sandbox/files.ts";
import { hostEnvironment } from "../sandbox/programs.ts";
import type { Mount } from "../sandbox/shell.ts";
import type { LoadOptions } from "./load_options.ts";

export const variables = byName(
  z.string().regex(/^[A-Za-z_]\w*$/),
  z.union([z.boolean().transform(String), z.int().transform(String), z.string("must be text. Put it in quotes")]),
).describe("Variables. A PATH goes before the sandbox's own. ${NAME} is the host's, and needs --pass-env NAME.");
export const imageName = text.regex(/^\w[\w./:@-]*$/, "must be the name of an image, such as python:3.12");
export const setupCommands = oneOrMore(text).describe(
  "Commands that install dependencies into /deps. They run once. Delete workspaces/setup/ to run them again.",
);
export const mountList = oneOrMore<{ from: string; to?: string | undefined }>(z.union([
  text.transform((from) => ({ from })),
  mapping({ from: text, to: text.regex(/^\/[^:]+$/, "must be an absolute path").optional() }),
])).describe(
  "Files or folders of the host that commands may read, such as a toolchain outside /usr. Secret files are shown empty.",
);

/** `values` with each `${NAME}`, `${env:NAME}` and `${NAME:-default}` filled in from the variables that the user passed. */
export function filledIn(
  values: Readonly<Record<string, string>>,
  { passed = {}, place }: LoadOptions & { place: string },
): Record<string, string> {
  const fill = (_: string, name: string, fallback: string | undefined): string => {
    const value = Object.hasOwn(passed, name) ? passed[name] : fallback;
    if (value !== undefined) return value;
    const advice = name === "PATH"
      ? "A task's PATH is put before the sandbox's own, so leave that out"
      : `To give it, add --pass-env ${name}`;
    throw new UsageError(`${place}: asks for the host's variable ${name}.\n${advice}`);
  };
  return Object.fromEntries(
    Object.entries(values).map((
      [key, value],
    ) => [key, value.replace(/\$\{(?:env:(?=\w))?(\w+)(?::-([^}]*))?\}/g, fill)]),
  );
}

/** Finding a source needs read permission for it, so a task can mount only what is in the user's scope. */
export function mountsOf(
  listed: readonly { from: string; to?: string | undefined }[],
  { folder, place }: { folder: string; place: string },
): Mount[] {
  const task = Deno.realPathSync(folder);
  const secrets = [
    task,
    ...["solution", "hidden", "task.yaml", "playbook.yaml"].map((name) => join(task, name)),
    Deno.cwd(),
    hostEnvironment.HOME,
  ];
  const within = (path: string, outer: string): boolean => `${path}${sep}`.startsWith(join(outer, sep));
  return listed.map(({ from, to }) => {
    const path = resolve(folder, from.replace(/^~(?=\/)/, hostEnvironment.HOME ?? "~"));
    if (!statOf(path)) {
      throw new UsageError(`${place}: the mount ${from} does not exist. Paths start at the task's folder`);
    }
    const source = Deno.realPathSync(path);
    // Asking again by its real path refuses a link that leads out of the scope.
    Deno.statSync(source);
    const shows = secrets.some((secret) => secret && within(secret, source));
    if (shows || secrets.slice(1, 3).some((secret) => within(source, secret!))) {
      throw new UsageError(
        `${place}: the mount ${from} would show the agent the task's answers, your keys or your home. Mount less`,
      );
    }
    return { source, target: to ?? path };
  });
}
