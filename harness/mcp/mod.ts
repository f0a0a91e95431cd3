import type { Tool } from "../agent/seams.ts";
import { hash } from "../math/hash.ts";
import type { Host } from "./connection.ts";
import type { McpServer } from "./server.ts";

/** `own`, and then each server's tools. A name that is taken gets its server's before it. */
export async function withServers(own: readonly Tool[], servers: readonly McpServer[], host: Host): Promise<Tool[]> {
  const tools = [...own];
  for (const server of servers) {
    for (const tool of await (await import("./client.ts")).toolsOfServer(server, host)) {
      // Providers take only these characters, and at most 64.
      const names = [tool.name, `${server.name}_${tool.name}`, `${hash(server.name, tool.name)}_${tool.name}`]
        .map((name) => name.replace(/[^\w-]/g, "_").slice(0, 64));
      const name = names.find((name) => !tools.some((other) => other.name === name));
      if (name) tools.push({ ...tool, name });
    }
  }
  return tools;
}
