/** The settings of an experiment. Flags and the config file both fill this one schema. */
import { z } from "zod";
import { MAX_EXAMPLES } from "../agent/react.ts";
import { byName, count, isMapping, mapping, oneOrMore, text, word } from "../input/schema.ts";
import { APIS } from "../models/protocols/protocol.ts";
import { imageName } from "../task/environment.ts";
import { serversSchema } from "../task/servers.ts";
import { injectionSchema } from "../variants/inject_error.ts";
import { VARIANTS } from "../variants/mod.ts";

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

/** An arm can set these. Set at the top, they are the default of every arm. */
const armShape = {
  shrink_to: count.optional().describe("Tokens to aim for when compacting. Default: half the budget."),
  keep_steps: z.int(zeroOrMore).min(0, zeroOrMore).optional().describe("Latest steps to keep as they are."),
  max_steps: count.optional().describe("Requests allowed in one turn."),
  system_prompt: text.optional(),
  summary_prompt: text.optional(),
  rules: word(["given", "withheld"]).optional().describe("withheld: a control that is never told the rules."),
  cache_scope: word(["episode", "arm"]).optional().describe("arm: episodes share a cached prefix, as in production."),
  api: word(APIS).optional().describe("The protocol to speak. Default: the backend's."),
  cache_ttl: word(["5m", "1h"]).optional().describe("How long Claude's cache keeps a prefix."),
  thinking: z.boolean().optional(),
  reasoning_effort: text.toLowerCase().optional(),
  temperature: z.number().min(0).max(2).optional(),
  max_output: count.optional().describe("Tokens allowed in one reply."),
  variants: variants.optional().describe("Techniques to add: names, each with or without options."),
  protocol: word(["native", "react"]).optional().describe("react: tool calls as text."),
  react_examples: z.int(zeroOrMore).min(0, zeroOrMore).max(MAX_EXAMPLES, `must be ${MAX_EXAMPLES} at most`).optional()
    .describe("Worked examples in the prompt of protocol: react. Default: 1."),
  inject_error: injectionSchema.optional().describe("Fails one tool call of each episode."),
  servers: serversSchema.optional(),
  tools: list(text).optional().describe("Tools from plugins, to add."),
  hooks: list(text).optional().describe("Hooks from plugins, to run in this order."),
  options: byName(z.string(), z.unknown()).optional().describe("Anything, for the arm's plugins to read."),
  extra_body: byName(z.string(), z.unknown()).refine(
    (body) => !["model", "messages", "tools", "stream"].some((field) => field in body),
    "cannot set model, messages, tools or stream",
  ).optional().describe("More fields for each request."),
};

const armFields = { ...armShape, strategy: text.optional(), context_budget: count.optional() };
const arm = mapping(armFields);
const namedArm = z.union([text.transform((name) => ({ name })), mapping({ name: text, ...armFields })]);
const armsByName = byName(text, z.union([z.null().transform(() => ({})), arm]))
  .transform((arms) => Object.entries(arms).map(([name, settings]) => ({ name, ...settings })));

export const METRICS = ["pass_rate", "obeyed_rate", "cost"] as const;
export type Metric = typeof METRICS[number];

const configShape = {
  ...armShape,
  version: z.literal(1, "is not a version that this harnesslab reads. Upgrade it, or set 1").optional(),
  backend: text.optional(),
  model: text.optional(),
  base_url: text.optional(),
  prices: prices.optional().describe("Dollars for a million tokens."),
  max_attempts: count.max(100).optional().describe("Tries for one request."),
  retry_delay: z.number().min(0).max(60).optional().describe("Seconds before the second try."),
  stall_timeout: positive.max(86_400).optional().describe("Seconds that a reply may make no progress."),
  runs: count.max(100_000).optional(),
  tasks: list(text).optional(),
  skip: list(text).optional().describe("Tasks or folders to leave out."),
  tags: list(text.toLowerCase()).optional(),
  plugins: list(text).optional(),
  strategies: list(text).optional(),
  arms: z.union([z.array(namedArm), armsByName]).refine((arms) => arms.length > 0, "is empty").optional(),
  context_budget: oneOrMore(count).optional(),
  context_window: count.optional(),
  concurrency: count.max(1000).optional(),
  max_cost: positive.optional(),
  max_tokens: count.optional(),
  seed: z.int(zeroOrMore).min(0, zeroOrMore).optional(),
  shard: text.refine((shard) => {
    const [, index, count] = /^(\d{1,4})\/(\d{1,4})$/.exec(shard) ?? [];
    return Number(index) >= 1 && Number(index) <= Number(count);
  }, "must be I/N with I from 1 to N, such as 2/4, and N under 10000").optional(),
  out: text.optional(),
  image: imageName.optional().describe("Runs the tasks of the system sandbox in this container image."),
  keep_workspaces: z.boolean().optional(),
  probes: z.boolean().optional().describe("false: do not ask the recall question."),
  mock_rule_loss: z.number(fraction).min(0, fraction).max(1, fraction).optional(),
  mock_slip: z.number(fraction).min(0, fraction).max(1, fraction).optional(),
  wiki: z.union([
    word(["offline", "live"]),
    text.regex(/^https?:\/\/[^\s/@]+\/\S*$/, "must be offline, live, or the address of a MediaWiki's api.php"),
  ]).optional().describe("Where the wiki tool looks. Default: offline for the mock, else live."),
  primary_metric: word(METRICS).optional().describe("The one metric that decides the winner."),
  margin: z.number(share).gt(0, share).lt(1, share).optional().describe(
    "How much worse in a rate still counts as no worse.",
  ),
  within_task: z.boolean().optional().describe("Decide by the test that holds on these tasks only."),
};

export const configSchema = mapping(configShape);

export function isSetting(name: string): boolean {
  return Object.hasOwn(configShape, name);
}

export type Config = z.output<typeof configSchema>;
export type ArmConfig = z.output<typeof arm> & { readonly name: string };
