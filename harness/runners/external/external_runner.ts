/** Another program as a runner: its command runs once for each turn, and the gateway records its calls. */
import type { Model } from "../../agent/seams.ts";
import type { Endpoints, ModelSetup } from "../../models/endpoint.ts";
import type { ForwardedRequest } from "../../models/forward.ts";
import type { CommandResult } from "../../sandbox/shell.ts";
import type { Workspace } from "../../sandbox/workspace.ts";
import type { CallEvent } from "../../trajectory/events.ts";
import type { Recorder } from "../../trajectory/recorder.ts";
import { recordChanges } from "../file_recorder.ts";
import type { AgentRequest } from "../gateway/gateway.ts";
import type { LoopSettings } from "../loop_settings.ts";
import { metered } from "../metering.ts";
import type { ProbedRunner } from "../runner.ts";
import { type ExternalAgent, routeFor } from "./agent.ts";
import { type AgentPlace, agentSandbox } from "./agent_sandbox.ts";
import { budgetVariables } from "../../agent/budget_settings.ts";
import { KeptRequests } from "./kept_requests.ts";
import { Tunnel } from "./tunnel.ts";
import { TurnWatch } from "./turn_watch.ts";

export interface ExternalSettings
  extends ModelSetup, Pick<LoopSettings, "name" | "context_budget" | "max_steps" | "summary_model"> {
  readonly agent: ExternalAgent;
}

export interface ExternalParts extends Omit<AgentPlace, "arm"> {
  readonly models: Endpoints;
  /** The model that it gives takes a `ForwardedRequest`. */
  connect(setup: ModelSetup): Model;
  readonly recorder: Recorder;
  readonly workspace: Workspace;
  readonly window: number | null;
  /** Whether the recall question may be asked. */
  readonly keepsRequests: boolean;
}

export async function externalRunner(settings: ExternalSettings, parts: ExternalParts): Promise<ProbedRunner> {
  const { agent, name } = settings;
  const { recorder, workspace, context } = parts;
  const setups = [settings, ...settings.summary_model ? [settings.summary_model] : []];
  const models = new Map(
    setups.toReversed().map((
      setup,
    ) => [parts.models[setup.model]!.model, { id: setup.model, call: parts.connect(setup) }]),
  );
  const sandbox = await agentSandbox(agent, { ...parts, arm: name, variables: variablesFor(settings, parts.models) });
  if (agent.command_tools) recorder.add({ type: "command_tools", tools: agent.command_tools });
  const requests = new KeptRequests(context.folder);
  let turns = 0;
  let preface = "";
  let isClosed = false;
  return {
    open(instructions) {
      if (agent.instructions) sandbox.instruct(instructions);
      else preface = instructions.trim() && `${instructions.trim()}\n\n`;
    },
    async turn(text, signal) {
      const prompt = turns === 0 ? preface + text : text;
      const onCall = (event: CallEvent, request: AgentRequest): void => {
        recorder.add(event);
        if (parts.keepsRequests) requests.keep(event.reply, request);
      };
      const watch = new TurnWatch({ ...parts, ...settings, models, onCall, rescan: sandbox.rescan, signal });
      const tunnel = new Tunnel((request) => watch.handle(request));
      recorder.add({ type: "prompt", text: prompt });
      let result: CommandResult | undefined;
      try {
        result = await sandbox.run({ number: ++turns, prompt, streams: tunnel.streams }, watch.signal);
      } catch (error) {
        if (!watch.signal.aborted) throw error;
      } finally {
        await watch.finish();
        await tunnel.close();
      }
      recordChanges(workspace, recorder, { changedBefore: watch.changedPaths });
      const printed = {
        stdout: tunnel.printed.stdout.trimEnd(),
        stderr: tunnel.printed.stderr + (result?.output ?? ""),
      };
      const end = watch.endOf(result, printed);
      recorder.add({ type: "output", ...printed });
      recorder.add({ type: "turn_end", ...end });
      return end;
    },
    ask(messages, { reply, model: id }) {
      const raw = requests.withQuestion(reply!, messages.at(-1)!.content);
      const { call } = [...models.values()].find((model) => model.id === id)!;
      const request: ForwardedRequest = { purpose: "probe", messages, tools: [], signal: context.signal, raw };
      return metered(call, { id, emit: recorder.add })(request);
    },
    close() {
      if (!isClosed) sandbox.remove();
      isClosed = true;
      return Promise.resolve();
    },
    release: () => requests.close(),
  };
}

function variablesFor(settings: ExternalSettings, models: Endpoints): Record<string, string> {
  const endpoint = models[settings.model]!;
  const { api, provider } = routeFor(settings.agent, { endpoint, options: settings });
  return {
    HARNESSLAB_MODEL: endpoint.model,
    HARNESSLAB_SUMMARY_MODEL: models[(settings.summary_model ?? settings).model]!.model,
    HARNESSLAB_API: api,
    HARNESSLAB_PROVIDER: provider,
    HARNESSLAB_PROTECT: settings.agent.protect ? "1" : "",
    HARNESSLAB_BUDGET: String(settings.context_budget ?? ""),
    ...budgetVariables(settings.agent.preset, settings.context_budget),
  };
}
