/** From the model settings of a config and its arms to endpoints. */
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../input/errors.ts";
import {
  BACKEND_VARIABLE,
  type Endpoint,
  type EndpointChoice,
  endpointOf,
  type Endpoints,
  idOf,
  type ModelId,
  type ModelSetup,
  type ReadVariable,
} from "../models/endpoint.ts";
import { type Config, type ModelChoice, modelOptionsIn } from "./settings.ts";

type ModelSettings = Pick<
  Config,
  "backend" | "model" | "base_url" | "prices" | "api" | "summary_model" | "judge_model"
>;

const OTHER_MODELS = ["summary_model", "judge_model"] as const;

/** `top` laid over `base`. Prices belong to their model, and a model, an address and a protocol to their backend. */
export function laidOver<Base extends ModelSettings, Top extends ModelSettings>(base: Base, top: Top): Base & Top {
  if (differs(base.backend, top.backend)) {
    const left = OTHER_MODELS.filter((name) => base[name] && !base[name].backend).map((name) => [name, undefined]);
    const dropped = {
      model: undefined,
      base_url: undefined,
      api: undefined,
      prices: undefined,
      ...Object.fromEntries(left),
    };
    return { ...base, ...dropped, ...top };
  }
  return differs(base.model, top.model) ? { ...base, prices: undefined, ...top } : { ...base, ...top };
}

/** Whether both are set, and name different things. */
export function differs(a: Config["model"], b: Config["model"]): boolean {
  return !!a && !!b && String(a).toLowerCase() !== String(b).toLowerCase();
}

/** For a command that has no arms to spread a list of models over. */
export function withOneModel(config: Config): Config & ModelChoice {
  const { model } = config;
  if (Array.isArray(model)) {
    throw new UsageError(`This command takes one model, and got ${model.join(", ")}. Choose one`);
  }
  return { ...config, model };
}

/** Collects the distinct endpoints of a command, and gives each an id. */
export class ModelTable {
  readonly #endpoints = new Map<ModelId, Endpoint>();

  /** `resolve` takes the place of the backends, for a program that brings its own model. */
  constructor(
    readonly env: ReadVariable = () => undefined,
    readonly resolve = (choice: EndpointChoice): Endpoint => endpointOf(choice, env),
  ) {}

  /** `config` with the backend that the environment gives it, if it names none. */
  withBackend<T extends ModelSettings>(config: T): T {
    return { ...config, backend: config.backend ?? this.env(BACKEND_VARIABLE) };
  }

  /** Keeps the ids of endpoints that are already in use. */
  including(models: Endpoints): this {
    for (const [id, endpoint] of Object.entries(models)) this.#endpoints.set(id, endpoint);
    return this;
  }

  add(choice: ModelChoice): ModelSetup {
    const endpoint = this.resolve(choice);
    // One model can be at two addresses, or at two prices.
    for (let number = 1;; number++) {
      const id = number === 1 ? idOf(endpoint) : `${idOf(endpoint)} (${number})`;
      if (!this.#endpoints.has(id)) this.#endpoints.set(id, endpoint);
      if (isDeepStrictEqual(this.#endpoints.get(id), endpoint)) return { ...modelOptionsIn(choice), model: id };
    }
  }

  /**
   * A second model, such as a summary's. It takes what it leaves out from `main`, but on another backend no options.
   * `home` is the config that names it, whose backend it is on unless it names its own.
   */
  addBeside(main: ModelSetup, { choice, home = {} }: { choice: ModelChoice; home?: ModelSettings }): ModelSetup {
    const { backend, model, base_url, prices, simulated } = this.#endpoints.get(main.model)!;
    const wanted = choice.backend ?? home.backend;
    if (differs(backend, wanted)) {
      if (!home.backend || differs(home.backend, wanted)) return this.add(choice);
      const isHomeModel = !Array.isArray(home.model) && (!choice.model || choice.model === home.model);
      const homeModel = isHomeModel && { model: home.model as string | undefined, prices: home.prices };
      return this.add({ base_url: home.base_url, api: home.api, ...homeModel, ...choice, backend: wanted });
    }
    const inherited = {
      ...main,
      backend,
      model,
      base_url: simulated ? undefined : base_url,
      prices: prices ?? undefined,
    };
    return this.add(laidOver(inherited, choice));
  }

  /** The endpoints of `setups`, in their order. */
  endpointsOf(setups: readonly (ModelSetup | undefined)[]): Endpoints {
    const ids = setups.flatMap((setup) => setup?.model ?? []);
    return Object.fromEntries(ids.map((id) => [id, this.#endpoints.get(id)!]));
  }
}
