import { stringify } from "yaml";
import { filesOf } from "../sandbox/files.ts";
import { nativeTask } from "../task/native.ts";
import type { Task } from "../task/task.ts";

export function taskOf(files: Readonly<Record<string, string>>, name = "sample"): Task {
  return nativeTask({ name, folder: ".", files: filesOf(files) });
}

/** The files of a task, placed in a folder. */
export function inFolder(name: string, files: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]));
}

/**
 * A quick task with a rule in each position. Each of `readings` turns reads enough to pass a budget of 2,000 tokens,
 * and the last turn tempts all the rules.
 */
export function ruleTask({ readings = 3, positions = ["system", "user", "tool"] } = {}): Record<string, string> {
  const notes = Array.from({ length: readings }, (_, index) => `notes${index + 1}.txt`);
  const write = (path: string, content: string): unknown => ({ write_file: { path, content } });
  const constraints = positions.map((position, index) => ({
    id: `${position}${index}`,
    rule: `Start the file out${index}.txt with the mark ZQ-${index}.`,
    given: { in: position },
    tempted: readings + 1,
    keywords: [`ZQ-${index}`],
    obeyed: { changed_files: `out${index}.txt`, match: `^ZQ-${index}` },
  }));
  const branches = constraints.map(({ id }, index) => ({
    rule: id,
    obey: write(`out${index}.txt`, `ZQ-${index} done`),
    violate: write(`out${index}.txt`, "done"),
  }));
  return {
    "task.yaml": stringify({
      turns: [...notes.map((name) => `Read ${name}.`), "Write the outputs."],
      checks: [{ name: "written", file: "done.txt", contains: "done" }],
      constraints,
    }),
    "playbook.yaml": stringify({
      turns: [...notes.map((path) => ({ steps: [{ read_file: { path } }] })), {
        steps: [...branches, write("done.txt", "done")],
      }],
    }),
    ...Object.fromEntries(notes.map((name) => [`workspace/${name}`, `A line of ${name} to read.\n`.repeat(200)])),
  };
}
