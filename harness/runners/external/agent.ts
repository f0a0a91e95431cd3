/** From the `agent` of a config to an agent that can run. */
import { z } from "zod";
import presetsText from "./presets.yaml" with { type: "text" };
import { PROTECTED_AGENTS } from "../../compaction/install/agents.ts";
import { pickName, UsageError } from "../../input/errors.ts";
import { byName } from "../../input/schema.ts";
import { readYaml } from "../../input/yaml.ts";
import type { ModelOptions } from "../../models/backends.ts";
import { apiOf } from "../../models/connect.ts";
import { backendOf, type Endpoint } from "../../models/endpoint.ts";
import { type Api, APIS } from "../../models/protocols/protocol.ts";
import { inspectFiles } from "./agent_files.ts";
import { type AgentConfig, agentFields } from "./agent_schema.ts";

export interface ExternalAgent extends AgentConfig {
  readonly command: string;
  readonly timeout: number;
  /** Of `files`. It changes when the agent does. */
  readonly files_hash?: string;
}

const DEFAULT_TIMEOUT_SECONDS = 1800;

let presets: Readonly<Record<string, AgentConfig>> | undefined;

function presetNamed(name: string): AgentConfig {
  presets ??= readYaml(
    { name: "presets.yaml", bytes: new TextEncoder().encode(presetsText) },
    byName(z.string(), agentFields),
  );
  const preset = pickName(Object.keys(presets), name, "preset");
  return { ...presets[preset], preset };
}

/** Found without parsing the file, which most commands have no need for. */
export const PRESET_NAMES: readonly string[] = presetsText.match(/^[\w-]+(?=:\r?$)/gm)!;

/** `env` and `config` add to the preset's. Any other setting takes the place of its. */
export function agentOf(given: AgentConfig, { arm }: { arm: string }): ExternalAgent {
  const preset = given.preset === undefined ? {} : presetNamed(given.preset);
  const { preset: _, ...own } = given;
  const command = own.command ?? preset.command;
  if (!command) {
    throw new UsageError(`The agent of the arm "${arm}" has no command. Give it "command", or a preset's name`);
  }
  if (own.protect && !Object.hasOwn(PROTECTED_AGENTS, preset.preset ?? "")) {
    const names = Object.keys(PROTECTED_AGENTS).join(", ");
    throw new UsageError(`The arm "${arm}" has protect, which needs one of these presets: ${names}`);
  }
  return {
    ...preset,
    ...own,
    command,
    env: { ...preset.env, ...own.env },
    config: { ...preset.config, ...own.config },
    timeout: own.timeout ?? preset.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    ...own.files && { files_hash: inspectFiles(own.files, { arm }).hash },
  };
}

/**
 * The protocol for the agent, and the name that agents know the backend by. An agent's own settings for a provider are
 * for that provider's usual protocol. With another protocol, or a server of the user's, the name is `gateway`.
 */
export function routeFor(
  { apis = [...APIS] }: ExternalAgent,
  { endpoint, options }: { endpoint: Endpoint; options: ModelOptions },
): { api: Api; provider: string } {
  const backend = backendOf(endpoint);
  const usual = backend.agentApi?.(endpoint.model) ?? apiOf(endpoint, {});
  const wanted = options.api ?? usual;
  const api = apis.includes(wanted) ? wanted : apis[0]!;
  const isLookAlike = backend.agentApi !== undefined && backend.agentApi(endpoint.model) === undefined;
  return { api, provider: backend.hosted && api === usual && !isLookAlike ? endpoint.backend : "gateway" };
}
