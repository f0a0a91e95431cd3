import { join } from "node:path";
import type { Approve } from "../chat/approval.ts";
import {
  ConversationLog,
  readStored,
  type StoredConversation,
  storedIds,
  throughTurn,
  turnsIn,
} from "../chat/conversations.ts";
import { Mirror } from "../chat/mirror.ts";
import { leftOutNotes } from "../chat/system_prompt.ts";
import { SECRET } from "../chat/user_folder.ts";
import { STATE_FOLDER } from "../chat/visibility.ts";
import { type Arm, armsOf, type ArmSources, setupsOf } from "../experiment/arms.ts";
import { ModelTable, withOneModel } from "../experiment/model_table.ts";
import { requireAllOrNoneSimulated, requireEmbeddings } from "../experiment/plan.ts";
import { providerSettingsOf } from "../experiment/provider_settings.ts";
import type { Config } from "../experiment/settings.ts";
import { pickName, UsageError } from "../input/errors.ts";
import { withAllListPrices } from "../models/list_prices.ts";
import { Provider } from "../models/provider.ts";
import { needsOf } from "../runners/needs.ts";
import { withRunContext } from "../runners/run_context.ts";
import { DEFAULT_LIMITS } from "../sandbox/environment.ts";
import { hideFromGit } from "../sandbox/private_files.ts";
import { Unavailable } from "../sandbox/programs.ts";
import { ALLOW_BY_FLAG } from "../sandbox/secret_covers.ts";
import { plural, some } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { ChatScreen } from "./chat_screen.ts";
import { configOf, environment, extensionsFor, keysFrom } from "./config.ts";
import { converse } from "./converse.ts";
import { AGENT_ARM, AGENT_BUDGET } from "./flags.ts";
import { Keyboard } from "./keyboard.ts";
import { show } from "./output.ts";
import { narrowScope } from "./scope.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values, operands, signal } = invocation;
  if (values.list) return list();
  if (values.branch !== undefined && !values.resume) {
    throw new UsageError("--branch needs --resume, to name the conversation");
  }
  const stored = values.resume ? readStored(String(values.resume)) : undefined;
  const kept = stored && values.branch !== undefined ? throughTurn(stored.events, Number(values.branch)) : undefined;
  const config = withOneModel(configOf(values, stored?.about.config ?? { context_budget: [AGENT_BUDGET] }));
  const extensions = await extensionsFor(config);
  const table = new ModelTable(environment());
  const arm = armOf(config, { name: values.arm ?? (values.config ? undefined : stored?.about.arm), extensions, table });
  const models = await withAllListPrices(table.endpointsOf(setupsOf(arm)));
  const endpoint = models[arm.model]!;
  const access = accessOf(values, config);
  const provider = new Provider({ models, settings: providerSettingsOf(config, models) }, {
    keys: keysFrom(models, { values, config }),
    signal,
  });
  requireAllOrNoneSimulated(models);
  requireEmbeddings([arm], models);
  const { urls, programs } = needsOf([], { ...access, arms: [arm] });
  narrowScope({
    models,
    urls,
    programs: [...programs, "bwrap", "git", ...access.image ? ["podman", "docker"] as const : []],
  });

  Deno.mkdirSync(STATE_FOLDER, { recursive: true });
  hideFromGit(STATE_FOLDER);
  return await withRunContext({ root: join(STATE_FOLDER, "work"), signal, extensions, ...access }, async (context) => {
    const screen = new ChatScreen();
    const keyboard = new Keyboard();
    const mirror = await Mirror.open(Deno.cwd(), context.sandboxes);
    const restored = await mirror.transactions.recover();
    if (restored.length > 0) {
      screen.note(`A change was cut short last time, and is now taken back: ${some(restored)}`, null);
    }
    const shell = { ...DEFAULT_LIMITS, env: {}, mounts: mirror.mounts };
    const shellEnvironment = await context.sandboxes.shell(shell).then((ready) => {
      mirror.shell = ready;
      return shell;
    }, (error) => {
      if (!(error instanceof Unavailable) || access.image) throw error;
      screen.note(
        "There is no system sandbox here, so the agent can run only JavaScript. For commands, add --image NAME.",
      );
      return undefined;
    });
    await mirror.pull();
    const approve: Approve = async (patch, signal) => {
      screen.diff(patch);
      if (values.yes) return true;
      const answer = await keyboard.answer("Write this? [y/N] ", signal);
      if (answer === undefined) {
        screen.note(signal.aborted ? "" : "No answer can be read. Add --yes to write without asking.");
      }
      return /^y(es)?$/i.test(answer?.trim() ?? "");
    };
    const setup = {
      arm,
      provider,
      context,
      mirror,
      environment: shellEnvironment,
      approve,
      window: config.context_window ?? null,
      onEvent: screen.show,
    };
    const backend = table.withBackend(config).backend ?? endpoint.backend;
    const about = { version: 1, config: { ...config, backend }, arm: arm.name } as const;
    const log = stored && !kept ? await ConversationLog.open(stored.id) : await ConversationLog.create(
      { ...about, ...kept && { branched_from: { id: stored!.id, turn: Number(values.branch) } } },
      kept ?? [],
    );
    screen.note(
      `${
        endpoint.simulated
          ? "The mock, which cannot do real work: add --backend"
          : `${endpoint.model} on ${endpoint.backend}`
      } · ${arm.name} · ${plural(mirror.copy.files.size, "file")}`,
    );
    for (const line of leftOutNotes(mirror.real.leftOut)) screen.note(line, null);
    if ([...mirror.real.leftOut.values()].includes(SECRET)) screen.note(`To let a secret file in, ${ALLOW_BY_FLAG}.`);
    return await converse(log, { setup, about, screen, keyboard, prompt: operands.join(" ").trim(), invocation })
      .finally(() => {
        keyboard.close();
        mirror.close();
      });
  });
}

/** The arm of that name, else the config's first, else the default. */
function armOf(config: Config, { name, ...sources }: Required<ArmSources> & { name: unknown }): Arm {
  const own = config.arms || config.strategies || config.strategy ? armsOf(config, sources) : [];
  const names = [...own.map(({ name }) => name), ...Object.keys(sources.extensions.strategies)];
  const chosen = pickName([...new Set(names)], String(name ?? own[0]?.name ?? AGENT_ARM), "arm");
  const plain = (): Arm => armsOf({ ...config, arms: undefined, strategies: [chosen] }, sources)[0]!;
  const arm = own.find((arm) => arm.name === chosen) ?? plain();
  if (arm.workspace_files) {
    throw new UsageError(
      `The arm "${arm.name}" has workspace_files, and agent works on your own files. Choose another arm`,
    );
  }
  return arm;
}

function list(): number {
  const row = (
    { id, about: { arm, branched_from: from }, events }: StoredConversation,
  ): string[] => [
    `${id}`,
    arm,
    from ? `${from.id}, turn ${from.turn}` : "",
    `${turnsIn(events).length}`,
    brief(turnsIn(events).at(-1) ?? "", 60),
  ];
  const rows = storedIds().map((id) => row(readStored(`${id}`)));
  const table = [["id", "arm", "branched from", "turns", "last request"], ...rows];
  show({
    json: false,
    data: null,
    blocks: [rows.length > 0 ? { table, labels: 5 } : { text: "This folder has no conversations." }],
  });
  return 0;
}
