/** The logs that `analyze` reads when it is given no path. */
import { UsageError } from "../input/errors.ts";
import { statOf } from "../sandbox/files.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { hostVariable } from "../sandbox/programs.ts";
import { usualLogPaths } from "../trajectory/sources/agent_folders.ts";
import { tell } from "./output.ts";
import { COMMAND, readRefusal } from "./scope.ts";

export function usualLogs(): string[] {
  const paths = usualLogPaths(hostVariable);
  const refused = paths.filter((path) => !mayUse(path, "read"));
  const found = paths.filter((path) => !refused.includes(path) && statOf(path));
  const refusal = refused.length > 0 && readRefusal("Some of your agents' usual folders are", refused);
  if (found.length === 0) {
    const looked = paths.length > 0
      ? `There is no log in the usual places:\n  ${paths.join("\n  ")}`
      : "HOME is not set.";
    throw new UsageError(refusal || `${looked}\nName your logs: ${COMMAND} analyze PATH`);
  }
  tell(`Reading ${found.join(", ")}`);
  if (refusal) tell(refusal);
  return found;
}
