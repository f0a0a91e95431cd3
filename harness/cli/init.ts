import { taskFromRepo } from "../authoring/from_repo.ts";
import { UsageError } from "../input/errors.ts";
import { jsonSchemaText } from "../input/json_schema.ts";
import { EXAMPLE_PLUGIN } from "../plugins/example.ts";
import { withRunContext } from "../runners/run_context.ts";
import { fileOf, filesOf, isFree, writeFiles } from "../sandbox/files.ts";
import { quoted } from "../sandbox/shell.ts";
import { EXAMPLE_TASK } from "../task/example.ts";
import { taskSchema } from "../task/schema.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { show } from "./output.ts";
import { COMMAND, narrowScope, requireWritable } from "./scope.ts";

export async function run({ values, operands, signal }: Invocation): Promise<number> {
  const { from_repo: repo, network, image, ...choice } = values as Readonly<Record<string, string | undefined>>;
  const [folder = values.plugin ? "my-plugin" : "my-task", extra] = operands;
  if (extra) throw new UsageError(`Unexpected "${extra}". Name one folder`);
  requireWritable(folder);
  if (!isFree(folder)) throw new UsageError(`${folder} already exists and is not an empty folder. Name another`);
  const path = /^[\w./-]+$/.test(folder) ? folder : quoted(folder);
  if (values.plugin && Object.keys(values).length === 1) {
    writeFiles(folder, filesOf(EXAMPLE_PLUGIN));
    show({
      json: false,
      data: null,
      blocks: [{ text: `Wrote a plugin to ${folder}.` }, {
        items: [`Compare it: ${COMMAND} experiment --plugins ${path}`],
      }],
    });
    return 0;
  }
  if (values.plugin) throw new UsageError("--plugin takes no other flag");
  if (!repo && Object.keys(values).length > 0) {
    throw new UsageError("Those flags are for a repository. Add --from-repo PATH");
  }
  const access = accessOf({ network }, configOf(image ? { image } : {}));
  narrowScope({ programs: !repo ? [] : image ? ["git", "podman", "docker"] : ["git", "bwrap"] });

  const { files, notes } = repo
    ? await withRunContext(
      { signal, ...access },
      (context) => taskFromRepo({ ...choice, repo, folder, image }, context),
    )
    : { files: filesOf(EXAMPLE_TASK), notes: [] };
  writeFiles(folder, new Map([...files, ["task.schema.json", fileOf(jsonSchemaText(taskSchema, "harnesslab task"))]]));
  const next = [`Audit it: ${COMMAND} verify --tasks ${path}`, `Run it:   ${COMMAND} experiment --tasks ${path}`];
  show({ json: false, data: null, blocks: [{ text: `Wrote a task to ${folder}.` }, { items: [...notes, ...next] }] });
  return 0;
}
