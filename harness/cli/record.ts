import { analyse } from "../analysis/conversation.ts";
import { sessionFindings } from "../analysis/log_findings.ts";
import { summariseSessions } from "../analysis/logs.ts";
import { providerSettingsOf } from "../experiment/provider_settings.ts";
import { isDiskFull, UsageError } from "../input/errors.ts";
import { BACKENDS } from "../models/backends.ts";
import { type Endpoint, endpointOf, idOf } from "../models/endpoint.ts";
import { withListPrices } from "../models/list_prices.ts";
import { toMarkdown, toTerminal } from "../report/blocks.ts";
import { logPage } from "../report/html/conversations/page.ts";
import { scenariosFor } from "../report/logs/what_if_sections.ts";
import { recordingBlocks, summariseRecording } from "../report/recording.ts";
import { limitReport } from "../report/spending.ts";
import { startRecording } from "../runners/gateway/recording.ts";
import { LOOPBACK_URL } from "../runners/gateway/server.ts";
import { stopIfKilled } from "../sandbox/process_watch.ts";
import { hostVariable, kill } from "../sandbox/programs.ts";
import { Recorder } from "../trajectory/recorder.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, environment, keysFrom } from "./config.ts";
import { WHAT_IF_BUDGETS } from "./flags.ts";
import { columns, show, tell } from "./output.ts";
import { RecordFiles } from "./record_files.ts";
import { narrowScope } from "./scope.ts";

const QUIET_WAIT_MS = 2000;
/** How long the program has to end after SIGTERM. */
const STOP_MS = 5000;

export async function run({ values, operands, signal, onInterrupt }: Invocation): Promise<number> {
  if (operands.length === 0) throw new UsageError("Name the program to record: record -- COMMAND");
  const config = configOf(values);
  const env = environment();
  // The program names its own models, so the backend needs no default one.
  const hasDefault = BACKENDS[endpointOf({ ...config, model: "mock" }, env).backend]!.model !== undefined;
  const endpoint = endpointOf({ ...config, model: hasDefault ? undefined : "unnamed" }, env);
  const models = { [idOf(endpoint)]: endpoint };
  const apiKey = keysFrom(models, { values, config })[idOf(endpoint)];
  const limits = { max_cost: config.max_cost ?? null, max_tokens: config.max_tokens ?? null };
  const settings = { ...providerSettingsOf({ ...config, max_cost: undefined }, models), ...limits };
  const noProxy = [hostVariable("no_proxy") ?? hostVariable("NO_PROXY"), "127.0.0.1"].filter(Boolean).join();
  narrowScope({ models, urls: [LOOPBACK_URL], programs: ["sh"] });

  const files = new RecordFiles({ out: config.out, label: `record-${endpoint.backend}` }, say);
  const recorder = new Recorder({ defaultModel: idOf(endpoint), onEvent: files.addEvent });
  const { backend, base_url, simulated } = endpoint;
  const endpointFor = (model: string): Promise<Endpoint> =>
    simulated
      ? Promise.resolve(endpoint)
      : withListPrices(endpointOf({ backend, base_url, model, prices: config.prices }, () => undefined));
  if (simulated) say("The mock answers, so this is simulated. For a real model, add --backend.");
  const stopCalls = new AbortController();
  const callSignal = AbortSignal.any([signal, stopCalls.signal]);
  const recording = startRecording({ endpoint, apiKey, endpointFor, settings, recorder, signal: callSignal });
  // The terminal gives Ctrl-C to the program too, which decides what it means.
  let hadCtrlC = false;
  onInterrupt(() => hadCtrlC = true);
  const variables = { ...recording.variables, NO_PROXY: noProxy, no_proxy: noProxy };
  const exit_code = await runProgram(operands, { variables, signal }).finally(async () => {
    if (hadCtrlC) stopCalls.abort();
    onInterrupt(() => stopCalls.abort());
    const notice = "Waiting for the program's last calls, to get their cost. Ctrl-C stops that.";
    const timer = setTimeout(() => callSignal.aborted || say(notice), QUIET_WAIT_MS);
    await recording.close();
    clearTimeout(timer);
  });

  const limit = recording.limitReached();
  const analysis = analyse(recorder.trajectory);
  const summary = summariseRecording(analysis, { simulated, exit_code, ...limitReport(limit) });
  const blocks = recordingBlocks(summary);
  const scenarios = scenariosFor({ budgets: WHAT_IF_BUDGETS, prices: undefined });
  const about = { file: "trace.jsonl", format: "harnesslab", project: Deno.cwd(), simulated };
  files.finish({
    "record.json": `${JSON.stringify(summary, null, 2)}\n`,
    "record.md": toMarkdown(blocks),
    "report.html": logPage(summariseSessions([sessionFindings(analysis, { about, rules: [], scenarios })])),
  });
  // stdout is the program's.
  if (values.json) show({ json: true, data: summary, blocks });
  else say(`\n${toTerminal(blocks, Math.min(110, columns()))}`);
  if (values.json && limit) say(`No more calls could be made: ${limit}.`);
  say(files.place);
  return exit_code || (limit ? 1 : 0);
}

/** stderr may be a file on the full disk too. The program must still go on, and its exit code come. */
function say(text: string): void {
  try {
    tell(text);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** With our terminal and environment. The words go to the program as they are: the shell only finds it. */
async function runProgram(
  words: readonly string[],
  { variables, signal }: { variables: Record<string, string>; signal: AbortSignal },
): Promise<number> {
  signal.throwIfAborted();
  const child = new Deno.Command("sh", { args: ["-c", 'exec "$@"', "harnesslab", ...words], env: variables }).spawn();
  signal.addEventListener("abort", () => {
    kill(child, "SIGTERM");
    setTimeout(() => kill(child, "SIGKILL"), STOP_MS);
  });
  return (await stopIfKilled(`process:${child.pid}`, child.status)).code;
}
