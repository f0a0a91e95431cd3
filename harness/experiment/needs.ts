/** What tasks and arms need from outside the process, besides the model. */
import type { Extensions } from "../context/extensions.ts";
import type { McpServer } from "../mcp/server.ts";
import { wikiUrl } from "../runners/toolbox.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Program } from "../sandbox/programs.ts";
import type { SandboxOptions } from "../sandbox/sandboxes.ts";
import { serversOf, type ServerSpecs } from "../task/servers.ts";
import type { Task } from "../task/task.ts";
import type { Arm } from "./arms.ts";

/** The same objects each time, since a sandbox is prepared once for each. */
const resolved = new WeakMap<ServerSpecs, McpServer[]>();

export function serversOfArm({ name, servers }: Arm, { passed }: Pick<SandboxOptions, "passed">): McpServer[] {
  if (!servers) return [];
  if (!resolved.has(servers)) {
    resolved.set(servers, serversOf(servers, { passed, folder: ".", place: `The arm "${name}"` }));
  }
  return resolved.get(servers)!;
}

export interface Needs {
  readonly programs: readonly Program[];
  readonly urls: readonly string[];
}

export function needsOf(
  tasks: readonly Task[],
  options: Pick<SandboxOptions, "passed" | "image"> & {
    arms?: readonly Arm[];
    extensions?: Extensions;
    wiki?: string | undefined;
  },
): Needs {
  const { arms = [], extensions, image } = options;
  const servers = [
    ...tasks.flatMap(({ servers = [] }) => servers),
    ...arms.flatMap((arm) => serversOfArm(arm, options)),
  ];
  const environments = [...tasks, ...servers].flatMap((owner): Environment[] =>
    "environment" in owner && owner.environment ? [owner.environment] : []
  );
  const wiki = tasks.some(({ tools }) => tools?.includes("wiki")) && wikiUrl(options.wiki);
  return {
    programs: [
      ...environments.flatMap<Program>((environment) => environment.image ?? image ? ["podman", "docker"] : ["bwrap"]),
      ...extensions?.needsSystem ? ["bwrap" as const] : [],
    ],
    urls: [
      ...servers.flatMap((server) => "url" in server ? [server.url] : []),
      ...wiki ? ["en", "zh"].map((language) => wiki.replace("{language}", language)) : [],
    ],
  };
}
