/** Tells a setting that the server rejects in every request from a fault of one request. */
import { type Model, type ModelRequest, TurnStopped } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { isMapping } from "../input/mappings.ts";
import type { ModelOptions } from "./backends.ts";
import { BadRequest, ProviderFault } from "./faults.ts";

/** The server's words for each setting. */
const WORDS = {
  temperature: /temperature/i,
  max_output: /max_(completion_|output_|new_)?tokens|output limit/i,
  reasoning_effort: /effort/i,
  thinking: /thinking|reasoning|chat_template_kwargs/i,
  cache_ttl: /\bttl\b|cache_control/i,
  api: /\/(responses|chat\/completions|messages)\b/i,
} as const;
const OUTPUT_IN_OVERFLOW =
  /(\d+) (?:(?:tokens )?(?:in|for) the (?:completion|output)|output tokens)|(?:is too large:|context limit: \d+ \+) (\d+)/;
/** When the server names no setting, one rejection could be the fault of its task. */
const MAX_UNEXPLAINED = 3;

interface Setting {
  readonly label: string;
  readonly words: RegExp;
}

export class RejectedSetting extends ProviderFault {
  constructor(message: string) {
    super(message, "halt");
  }
}

export function rejectsOutputLimit(error: unknown): boolean {
  return error instanceof BadRequest && WORDS.max_output.test(error.message);
}

/** One for each command. Models with the same settings share what is known of them. */
export class SettingsWatch {
  readonly #accepted = new Set<string>();
  readonly #rejections = new Map<string, number>();

  /** Throws `RejectedSetting` when no request with `options` has worked, and none will. */
  watching(model: Model, options: ModelOptions): Model {
    const settings = settingsIn(options);
    const identity = JSON.stringify([settings.map(({ label }) => label), options.extra_body]);
    return async (request) => {
      // An embedding request has none of the settings.
      if (request.embedding) return await model(request);
      // A server can take a setting in all requests but those with tools.
      const key = `${identity} ${request.tools.length > 0}`;
      try {
        const reply = await model(request);
        this.#accepted.add(key);
        return reply;
      } catch (error) {
        const isRejected = error instanceof BadRequest || leavesNoRoom(error, request, options);
        // A request's own limit is no setting. Its sender tries a higher one.
        if (!isRejected || this.#accepted.has(key) || (request.maxOutput && rejectsOutputLimit(error))) throw error;
        const count = (this.#rejections.get(key) ?? 0) + 1;
        this.#rejections.set(key, count);
        throw explained(error as TurnStopped, { settings, count });
      }
    };
  }
}

/** An output limit near the window, the arm's or the protocol's default, makes even a short request overflow. */
function leavesNoRoom(error: unknown, request: ModelRequest, options: ModelOptions): boolean {
  if (!(error instanceof TurnStopped) || error.stop !== "overflow") return false;
  const [, before, after] = OUTPUT_IN_OVERFLOW.exec(error.message) ?? [];
  const maxOutput = before ?? after ?? request.maxOutput ?? options.max_output;
  return Number(maxOutput) > estimateTokens([...request.tools, ...request.messages]);
}

function explained(error: TurnStopped, { settings, count }: { settings: readonly Setting[]; count: number }): Error {
  const said = `It said: ${error.message.replace(/\.$/, "")}`;
  const labels = (list: readonly Setting[]): string => list.map(({ label }) => label).join(", ");
  const named = settings.filter(({ words }) => words.test(error.stop === "overflow" ? "max_tokens" : error.message));
  if (error.stop === "overflow" && named.length === 0) {
    return new RejectedSetting(`the limit on a reply leaves no room for the prompt. ${said}. Set a lower max_output`);
  }
  if (named.length > 0) {
    return new RejectedSetting(`the server rejects the setting ${labels(named)}. ${said}. Change it or leave it out`);
  }
  if (count < MAX_UNEXPLAINED) return error;
  const suspects = settings.length > 0 ? `the settings ${labels(settings)}` : "--model, --base-url and --api";
  return new RejectedSetting(`the server rejected ${count} requests, and took none. ${said}. Check ${suspects}`);
}

function settingsIn(options: ModelOptions): Setting[] {
  const own = Object.entries(WORDS).flatMap(([name, words]) => {
    const value = options[name as keyof typeof WORDS];
    return value === undefined ? [] : [{ label: `${name}: ${value}`, words }];
  });
  const extra = Object.entries(options.extra_body ?? {}).map(([name, value]) => {
    const names = [name, ...isMapping(value) ? Object.keys(value) : []].map((part) => part.replace(/\W/g, "."));
    return { label: `extra_body.${name}`, words: new RegExp(`\\b(${names.join("|")})\\b`, "i") };
  });
  return [...own, ...extra];
}
