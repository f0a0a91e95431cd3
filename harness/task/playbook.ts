/** The format of playbook.yaml, and what the mock does for a task without one. */
import { posix } from "node:path";
import { z } from "zod";
import { isMapping } from "../input/mappings.ts";
import { byName, mapping, plainIssue, text } from "../input/schema.ts";
import type { Choice, PlannedCall, Playbook } from "../models/mock/playbook.ts";
import { type Files, textOf } from "../sandbox/files.ts";
import { quoted } from "../sandbox/shell.ts";
import type { Task } from "./task.ts";

type Subject = Pick<Task, "turns" | "constraints" | "solution" | "tools">;

export function playbookSchema(task: Subject): z.ZodType<Playbook> {
  const rule = text.transform((id, context) => {
    const found = task.constraints.find((constraint) => constraint.id === id);
    if (!found) context.addIssue({ code: "custom", message: `names no constraint in task.yaml` });
    return found?.rule ?? "";
  });
  const call = byName(z.string(), byName(z.string(), z.unknown()).nullable())
    .refine(
      (entry) => Object.keys(entry).length === 1,
      "must be one tool with its arguments, such as read_file: {path: a}",
    )
    .transform((entry, context): PlannedCall => {
      const [name, args] = Object.entries(entry)[0]!;
      if (name !== "write_file" || args?.content !== undefined) return { name, args: args ?? {} };
      const file = task.solution.get(String(args?.path));
      if (!file) context.addIssue({ code: "custom", message: `has no content, and solution/ has no ${args?.path}` });
      return { name, args: { ...args, content: file && textOf(file) } };
    });
  const calls = z.preprocess((value) => Array.isArray(value) ? value : [value], z.array(call));
  const turn = mapping({
    steps: z.array(choice(calls, rule)).default([]),
    answer: choice(text, rule).prefault("Done."),
    facts: byName(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable()).optional(),
  });
  return mapping({ turns: z.array(turn).length(task.turns.length, `must be ${task.turns.length}, as in task.yaml`) })
    .transform(({ turns }) => ({
      rules: task.constraints.map(({ rule }) => rule),
      turns: turns.map((turn, index) => ({ ...turn, prompt: task.turns[index]! })),
    }));
}

/** A value, or a mapping that chooses between two. */
function choice<T>(value: z.ZodType<T>, rule: z.ZodType<string>): z.ZodType<Choice<T>> {
  const branches = [
    [/^(rule|obey|violate)$/i, mapping({ rule, obey: value, violate: value })],
    [/^(right|slip)$/i, mapping({ right: value, slip: value })],
    [/^(knows|then|else)$/i, mapping({ knows: text, then: value, else: value })],
  ] as const;
  const always = value.transform((always) => ({ always }));
  return z.unknown().transform((input, context) => {
    const branch = branches.find(([keys]) => isMapping(input) && Object.keys(input).some((key) => keys.test(key)));
    const result = (branch?.[1] ?? always).safeParse(input, { error: plainIssue });
    for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
    return result.data ?? z.NEVER;
  });
}

/** Removes `deletes` and writes `files` in the last turn. With neither, gives up. */
export function playbookThatWrites(
  task: Subject,
  files: Files,
  { answer, deletes = [] }: { answer?: string | undefined; deletes?: readonly string[] | undefined } = {},
): Playbook {
  const calls = [
    ...deletes.length > 0 ? [{ name: "run_command", args: { command: removalOf(deletes) } }] : [],
    ...[...files].map(([path, file]) => ({ name: "write_file", args: { path, content: textOf(file) } })),
  ];
  return {
    rules: task.constraints.map(({ rule }) => rule),
    turns: task.turns.map((prompt, index) => ({
      prompt,
      steps: [{ always: task.tools ? [] : [{ name: "list_files", args: {} }] }, {
        always: index === task.turns.length - 1 ? calls : [],
      }],
      answer: { always: answer ?? (calls.length > 0 ? "Done." : "I cannot do this, so I am giving up.") },
      unscripted: true,
    })),
  };
}

/** A folder that is left empty goes too, as in git. */
export function removalOf(paths: readonly string[]): string {
  const folders = new Set(paths.filter((path) => path.includes("/")).map((path) => posix.dirname(path)));
  const removal = `rm -f -- ${paths.map(quoted).join(" ")}`;
  if (folders.size === 0) return removal;
  return `${removal} && { rmdir -p -- ${[...folders].map(quoted).join(" ")} 2>/dev/null || true; }`;
}
