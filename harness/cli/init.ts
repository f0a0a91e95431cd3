import { UsageError } from "../input/errors.ts";
import { EXAMPLE_PLUGIN } from "../plugins/example.ts";
import { filesOf, requireFree, writeFiles } from "../sandbox/files.ts";
import { shellWord } from "../sandbox/shell.ts";
import { EXAMPLE_TASK } from "../task/example.ts";
import type { Invocation } from "./arguments.ts";
import { initFromRepo } from "./init_from_repo.ts";
import { writeTask } from "./init_output.ts";
import { show } from "./output.ts";
import { COMMAND, narrowScope, requireWritable } from "./scope.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values, operands } = invocation;
  const makesMany = values.mine !== undefined || values.chain !== undefined || values.swe_bench !== undefined;
  const [folder = values.plugin ? "my-plugin" : makesMany ? "my-tasks" : "my-task", extra] = operands;
  if (extra) throw new UsageError(`Unexpected "${extra}". Name one folder`);
  requireWritable(folder);
  if (!makesMany) requireFree(folder);
  if (values.plugin && Object.keys(values).length > 1) throw new UsageError("--plugin takes no other flag");
  if (values.from_repo || values.swe_bench) return await initFromRepo(folder, invocation);
  if (!values.plugin && Object.keys(values).length > 0) {
    throw new UsageError("Those flags are for a repository. Add --from-repo PATH");
  }
  narrowScope({ programs: [] });
  if (values.plugin) writePlugin(folder);
  else writeTask(folder, { files: filesOf(EXAMPLE_TASK), notes: [] });
  return 0;
}

function writePlugin(folder: string): void {
  writeFiles(folder, filesOf(EXAMPLE_PLUGIN));
  const next = `Compare it: ${COMMAND} experiment --plugins ${shellWord(folder)}`;
  show({ json: false, data: null, blocks: [{ text: `Wrote a plugin to ${folder}.` }, { items: [next] }] });
}
