/** What tasks and arms need from outside the process, besides the model. */
import type { Extensions } from "../context/extensions.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Program } from "../sandbox/programs.ts";
import type { SandboxOptions } from "../sandbox/sandboxes.ts";
import type { Task } from "../task/task.ts";
import type { ExternalAgent } from "./external/agent.ts";
import { LOOPBACK_URL } from "./gateway/server.ts";
import type { LoopSettings } from "./loop_settings.ts";
import { serversOfArm, wikiUrl } from "./toolbox.ts";

export interface Needs {
  readonly programs: readonly Program[];
  readonly urls: readonly string[];
}

export function needsOf(
  tasks: readonly Task[],
  options: Pick<SandboxOptions, "passed" | "image"> & {
    arms?: readonly (LoopSettings & { agent?: ExternalAgent })[];
    extensions?: Extensions;
    wiki?: string | undefined;
  },
): Needs {
  const { arms = [], extensions, image } = options;
  const servers = [
    ...tasks.flatMap(({ servers = [] }) => servers),
    ...arms.flatMap((arm) => serversOfArm(arm, options)),
  ];
  const hasAgent = arms.some(({ agent }) => agent);
  const environments = [...tasks, ...servers].flatMap((owner): Pick<Environment, "image">[] =>
    "environment" in owner && owner.environment ? [owner.environment] : []
  );
  if (hasAgent && tasks.some(({ environment }) => !environment)) environments.push({});
  const wiki = tasks.some(({ tools }) => tools?.includes("wiki")) && wikiUrl(options.wiki);
  return {
    programs: [
      ...environments.flatMap<Program>((environment) => environment.image ?? image ? ["podman", "docker"] : ["bwrap"]),
      ...extensions?.needsSystem ? ["bwrap" as const] : [],
    ],
    urls: [
      ...hasAgent ? [LOOPBACK_URL] : [],
      ...servers.flatMap((server) => "url" in server ? [server.url] : []),
      ...wiki ? ["en", "zh"].map((language) => wiki.replace("{language}", language)) : [],
    ],
  };
}
