/**
 * Every setting, with its schema, default, flag and help. Flags and config files both fill this one schema. After a change,
 * run `deno task schemas`: `--help` reads a copy of the flags, so that it need not load zod.
 */
import { z } from "zod";
import { MAX_EXAMPLES } from "../agent/react.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { SUMMARY_PROMPT } from "../context/summarise.ts";
import { isMapping } from "../input/mappings.ts";
import { byName, count, mapping, oneOrMore, text, word } from "../input/schema.ts";
import { defaultsOf, shapeOfSettings } from "../input/settings_table.ts";
import { BACKENDS, DEFAULT_BACKEND, type ModelOptions } from "../models/backends.ts";
import { DEFAULT_STALL_SECONDS } from "../models/connect.ts";
import { APIS } from "../models/protocols/protocol.ts";
import { DEFAULT_RETRIES } from "../models/retry.ts";
import { agentSchema } from "../runners/external/agent_schema.ts";
import { imageName } from "../task/environment.ts";
import { serversSchema } from "../task/servers.ts";
import { injectionSchema } from "../variants/inject_error.ts";
import { VARIANTS } from "../variants/mod.ts";
import { armFilesSchema } from "./arm_files.ts";

/** `\,` is a comma inside an item. */
function splitAtCommas(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.split(/(?<!\\),/).map((part) => part.replaceAll("\\,", ",").trim()).filter(Boolean);
}

/** A list, or the same items in one text with commas. */
function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess(splitAtCommas, oneOrMore(item));
}

const zeroOrMore = "must be a whole number, 0 or more";
const fraction = "must be a number from 0 to 1";
const share = "must be a fraction between 0 and 1, such as 0.1 for 10 points";
const positive = z.number("must be a number above 0").positive("must be a number above 0");

const price = z.number({ error: ({ input }) => input === undefined ? "is missing" : "must be a number" }).min(0);
const rates = { input: price, cached: price, output: price, written: price.optional(), written_1h: price.optional() };
/** A mapping, or the same as text: `input=0.3,cached=0.006,output=1.2`. */
const prices = z.preprocess(
  (value) => {
    if (typeof value !== "string" || !/^\s*(\w+\s*=\s*[\d.]+\s*(,\s*|$))+$/.test(value)) return value;
    return Object.fromEntries([...value.matchAll(/(\w+)\s*=\s*([\d.]+)/g)].map(([, key, n]) => [key, Number(n)]));
  },
  z.unknown().refine(
    (value): boolean => isMapping(value),
    "must be dollars for a million tokens, such as input=0.3,cached=0.006,output=1.2",
  ).pipe(
    mapping({
      ...rates,
      embedded: price.optional(),
      long: mapping({ above: count, ...rates }).optional().describe("For a call with more than `above` tokens in."),
      as_of: text.default("given by you"),
    }),
  ),
);

/** A mapping of options by name. A list of names and such mappings, or names with commas, means the same. */
const variantOptions = mapping(Object.fromEntries(
  Object.entries(VARIANTS).map((
    [name, { options }],
  ) => [name, z.preprocess((value) => value ?? {}, options).optional()]),
));
const variantNames = z.array(z.union([word(Object.keys(VARIANTS) as [string]), variantOptions]));
const variants = z.union([
  variantOptions,
  z.preprocess(splitAtCommas, variantNames).transform((items): Record<string, unknown> =>
    Object.assign({}, ...items.map((item) => typeof item === "string" ? variantOptions.parse({ [item]: null }) : item))
  ),
]);

const wholeOrZero = z.int(zeroOrMore).min(0, zeroOrMore);
const chance = z.number(fraction).min(0, fraction).max(1, fraction);

/** Which model answers. */
const ENDPOINT_SETTINGS = {
  backend: {
    schema: text,
    flag: "NAME",
    help: Object.keys(BACKENDS).join(", "),
    defaultText: DEFAULT_BACKEND,
  },
  model: { schema: text, help: "The model", defaultText: "the backend's" },
  base_url: { schema: text, flag: "URL", help: "The endpoint", defaultText: "the backend's" },
  prices: { schema: prices, flag: "LIST", help: "Dollars for a million tokens: input=0.3,cached=0.006,output=1.2" },
} as const;

/** Sent with every call to that model. */
const MODEL_OPTIONS = {
  api: { schema: word(APIS), flag: "NAME", help: `The protocol: ${APIS.join(", ")}`, defaultText: "the backend's" },
  cache_ttl: { schema: word(["5m", "1h"]), help: "How long Claude's cache keeps a prefix" },
  thinking: { schema: z.boolean(), help: "Whether the model reasons before it answers" },
  reasoning_effort: { schema: text.toLowerCase(), help: "How much it reasons, in the provider's words" },
  temperature: { schema: z.number().min(0).max(2), help: "The sampling temperature" },
  max_output: { schema: count, help: "Tokens allowed in one reply" },
  extra_body: {
    schema: byName(z.string(), z.unknown()).refine(
      (body) => !["model", "messages", "tools", "stream"].some((field) => field in body),
      "cannot set model, messages, tools or stream",
    ),
    help: "More fields for each request",
  },
} as const;

const modelFields = mapping(shapeOfSettings({ ...ENDPOINT_SETTINGS, ...MODEL_OPTIONS }));
const otherModel = z.union([text.transform((model): ModelChoice => ({ model })), modelFields])
  .refine(({ model }) => !model?.includes(","), "must be one model. To compare several, give each an arm");

/** An arm can set these. Set at the top, they are the default of every arm. */
const ARM_SETTINGS = {
  ...ENDPOINT_SETTINGS,
  ...MODEL_OPTIONS,
  strategy: { schema: text, help: "How to compact, for an arm that is not named after a strategy" },
  summary_model: {
    schema: otherModel,
    flag: "ID",
    help: "The model that writes the summaries",
    defaultText: "the arm's",
  },
  context_budget: { schema: count, help: "Tokens in a request before the strategy acts" },
  shrink_to: { schema: count, help: "Tokens to aim for when compacting", defaultText: "half the budget" },
  keep_steps: { schema: wholeOrZero, help: "Latest steps to keep as they are", default: 3 },
  max_steps: { schema: count, flag: "N", help: "Requests allowed in one turn", default: 50 },
  system_prompt: { schema: text, help: "The agent's instructions", default: SYSTEM_PROMPT, defaultText: "built in" },
  summary_prompt: { schema: text, help: "Asks for a summary", default: SUMMARY_PROMPT, defaultText: "built in" },
  rules: {
    schema: word(["given", "withheld"]),
    help: "withheld: a control that is never told the rules",
    default: "given",
  },
  cache_scope: {
    schema: word(["episode", "arm"]),
    help: "arm: episodes share a cached prefix, as in production",
    default: "episode",
  },
  variants: { schema: variants, help: "Techniques to add: names, each with or without options" },
  protocol: { schema: word(["native", "react"]), help: "react: tool calls as text" },
  react_examples: {
    schema: wholeOrZero.max(MAX_EXAMPLES, `must be ${MAX_EXAMPLES} at most`),
    help: "Worked examples in the prompt of protocol: react",
    default: 1,
  },
  inject_error: { schema: injectionSchema, help: "Fails one tool call of each episode" },
  servers: { schema: serversSchema, help: "MCP servers, besides those of the task" },
  tools: { schema: list(text), help: "Tools from plugins, to add" },
  hooks: { schema: list(text), help: "Hooks from plugins, to run in this order" },
  options: { schema: byName(z.string(), z.unknown()), help: "Anything, for the arm's plugins to read" },
} as const;

const armFields = {
  ...shapeOfSettings(ARM_SETTINGS),
  agent: agentSchema.optional().describe("Another program, in place of our loop: a preset's name, or its settings."),
  workspace_files: armFilesSchema.optional(),
};
const arm = mapping(armFields);
const namedArm = z.union([text.transform((name) => ({ name })), mapping({ name: text, ...armFields })]);
const armsByName = byName(text, z.union([z.null().transform(() => ({})), arm]))
  .transform((arms) => Object.entries(arms).map(([name, settings]) => ({ name, ...settings })));

export const METRICS = ["pass_rate", "obeyed_rate", "cost", "words_kept"] as const;
export type Metric = typeof METRICS[number];

/** The limits for a model with a price, and for a hosted one without. */
export const DEFAULT_LIMITS_BY_PRICE = { max_cost: 10, max_tokens: 30_000_000 };
/** On a server of the user's own, episodes at the same time can evict each other's cache or overflow a shared context. */
export const DEFAULT_CONCURRENCY = { hosted: 8, ownServer: 1 };

const shard = text.refine((shard) => {
  const [, index, count] = /^(\d{1,4})\/(\d{1,4})$/.exec(shard) ?? [];
  return Number(index) >= 1 && Number(index) <= Number(count);
}, "must be I/N with I from 1 to N, such as 2/4, and N under 10000");

const wiki = z.union([
  word(["offline", "live"]),
  text.regex(/^https?:\/\/[^\s/@]+\/\S*$/, "must be offline, live, or the address of a MediaWiki's api.php"),
]);

export const SETTINGS = {
  ...ARM_SETTINGS,
  version: {
    schema: z.literal(1, "is not a version that this harnesslab reads. Upgrade it, or set 1"),
    help: "The version of this file's format",
  },
  model: {
    schema: list(text).transform((names) => names.length === 1 ? names[0]! : names),
    flag: "LIST",
    help: "The model; a list makes arms for each",
    defaultText: "the backend's",
  },
  judge_model: {
    schema: otherModel,
    flag: "ID",
    help: "The model of every arm's judge checks",
    defaultText: "the first arm's",
  },
  context_budget: {
    schema: oneOrMore(count),
    flag: "TOKENS",
    help: "When to compact; a list makes arms for each",
    default: [6000],
  },
  context_window: { schema: count, flag: "TOKENS", help: "A hard limit on every request" },
  max_attempts: {
    schema: count.max(100),
    flag: "N",
    help: "Tries for one request",
    default: DEFAULT_RETRIES.max_attempts,
  },
  retry_delay: {
    schema: z.number().min(0).max(60),
    help: "Seconds before the second try",
    default: DEFAULT_RETRIES.retry_delay,
  },
  stall_timeout: {
    schema: positive.max(86_400),
    flag: "SECONDS",
    help: "Give up on a reply that makes no progress",
    default: DEFAULT_STALL_SECONDS,
  },
  runs: { schema: count.max(100_000), flag: "N", help: "Runs of each task under each arm", default: 3 },
  tasks: { schema: list(text), flag: "LIST", help: "Built-in tasks or suites, or paths", default: ["coding"] },
  skip: { schema: list(text), flag: "LIST", help: "Leave out the tasks or folders with these names" },
  tags: { schema: list(text.toLowerCase()), flag: "LIST", help: "Only the tasks with one of these tags" },
  plugins: { schema: list(text), flag: "LIST", help: "Plugin folders. Their strategies join the default arms" },
  strategies: {
    schema: list(text),
    flag: "LIST",
    help: "Strategies, variants, agents or arms, baseline first",
    default: ["full", "compact", "compact_clear"],
  },
  arms: {
    schema: z.union([z.array(namedArm), armsByName]).refine((arms) => arms.length > 0, "is empty"),
    help: "The setups to compare, baseline first",
  },
  concurrency: {
    schema: count.max(1000),
    flag: "N",
    help: "Episodes at a time",
    defaultText: `${DEFAULT_CONCURRENCY.hosted}, or ${DEFAULT_CONCURRENCY.ownServer} on a server of your own`,
  },
  max_cost: {
    schema: positive,
    flag: "USD",
    help: "Stop at this spend",
    defaultText: `${DEFAULT_LIMITS_BY_PRICE.max_cost}; none for the mock`,
  },
  max_tokens: { schema: count, flag: "N", help: "Stop at this many tokens, in and out" },
  seed: { schema: wholeOrZero, flag: "N", help: "Decides the mock's chances", default: 0 },
  shard: { schema: shard, flag: "I/N", help: "Run one of N parts, counting from 1. report merges them" },
  out: { schema: text, flag: "DIR", help: "The experiment's folder", defaultText: "a new one in results/" },
  image: { schema: imageName, flag: "NAME", help: "Run tasks of the system sandbox in this container image" },
  keep_workspaces: {
    schema: z.boolean(),
    flag: true,
    help: "Leave each episode's files in workspaces/",
    default: false,
  },
  probes: { schema: z.boolean(), flag: true, help: "Ask the recall question", default: true },
  mock_rule_loss: { schema: chance, flag: "P", help: "Chance that a mock summary drops a rule", default: 0.25 },
  mock_slip: { schema: chance, flag: "P", help: "Chance of each mistake in a playbook", default: 0.25 },
  wiki: {
    schema: wiki,
    flag: "WHERE",
    help: "For the wiki tool: offline, live, or an api.php address",
    defaultText: "offline for the mock",
  },
  primary_metric: {
    schema: word(METRICS),
    flag: "NAME",
    help: "What decides: pass_rate, obeyed_rate, cost",
    defaultText: "obeyed_rate if there are rules",
  },
  margin: {
    schema: z.number(share).gt(0, share).lt(1, share),
    flag: "FRACTION",
    help: 'Answer "cheaper and no worse?": 0.1 allows rates 10 points lower',
  },
  within_task: {
    schema: z.boolean(),
    flag: true,
    help: "Decide by the test that holds on these tasks only",
    default: false,
  },
} as const;

export const configSchema = mapping(shapeOfSettings(SETTINGS));
export const DEFAULTS = defaultsOf(SETTINGS);

export type Config = z.output<typeof configSchema>;
export type ArmConfig = z.output<typeof arm> & { readonly name: string };
export type ModelChoice = z.output<typeof modelFields>;

export function isSetting(name: string): boolean {
  return Object.hasOwn(SETTINGS, name);
}

/** `config` with the default for each setting that it leaves out. */
export function withDefaults<T extends Config>(config: T): T & typeof DEFAULTS {
  const given = Object.entries(config).filter(([, value]) => value !== undefined);
  return { ...DEFAULTS, ...Object.fromEntries(given) } as T & typeof DEFAULTS;
}

/** Only the settings that are sent with a call. */
export function modelOptionsIn(settings: ModelOptions): ModelOptions {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => Object.hasOwn(MODEL_OPTIONS, name)));
}
