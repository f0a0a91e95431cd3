import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { argumentsOf } from "../agent/messages.ts";
import { type Hook, type Tool, TurnStopped } from "../agent/seams.ts";
import { BUILT_IN, extended, type Extensions } from "../context/extensions.ts";
import type { ExtensionContext, StrategyFactory } from "../context/strategy.ts";
import { messageOf, UsageError } from "../input/errors.ts";
import { readYaml } from "../input/yaml.ts";
import { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import { type Files, hashFiles, readFolder, statOf } from "../sandbox/files.ts";
import { withoutLitter } from "../sandbox/litter.ts";
import { forbiddenNulls } from "../tools/arguments.ts";
import { toolOf } from "../tools/tool.ts";
import { commandInvoker } from "./command.ts";
import { limitedSchema } from "./limited_schema.ts";
import { type Manifest, manifestSchema } from "./manifest.ts";
import { PluginModule } from "./module.ts";
import { fromPlugin, rewriteFrom, strategyInput } from "./protocol.ts";

const MANIFEST = /^plugin\.ya?ml$/i;
const toolResult = z.union([
  z.string().transform((content) => ({ ok: true, content })),
  z.object({ ok: z.boolean(), content: z.string() }),
]);

/** The built-in strategies, and all that these plugin folders provide. Refuses a clash, a wrong version or a missing export. */
export async function loadPlugins(
  paths: readonly string[],
  keepsLitter?: (path: string) => boolean,
): Promise<Extensions> {
  let all = BUILT_IN;
  for (const path of paths) {
    const folder = MANIFEST.test(basename(path)) ? dirname(path) : path.replace(/[\\/]$/, "");
    const found: Files = statOf(folder)?.isDirectory ? readFolder(folder) : new Map();
    const files = withoutLitter(found, ({ path }) => keepsLitter?.(join(folder, path)) ?? false);
    const name = [...files.keys()].find((name) => MANIFEST.test(name));
    if (!name) {
      throw new UsageError(
        `${folder}: is not a folder with a plugin.yaml. Check the path, or write one with init --plugin`,
      );
    }
    const place = join(folder, name);
    const manifest = readYaml({ name: place, bytes: files.get(name)!.bytes }, manifestSchema);
    if (all.plugins.some(({ name }) => name === manifest.name)) {
      throw new UsageError(`${place}: there is already a plugin named "${manifest.name}"`);
    }
    const module = manifest.entry ? new PluginModule(manifest, { folder, files }) : undefined;
    if (module) await checkExports(module, place);
    all = extended(all, extensionsOf(manifest, { files, module, place }), place);
  }
  return all;
}

async function checkExports(module: PluginModule, place: string): Promise<void> {
  const { entry, provides: { strategies, tools, hooks } } = module.manifest;
  const sandbox = new EmbeddedSandbox();
  const exported = await module.call("exported", { args: [], sandbox, signal: new AbortController().signal }).catch(
    (error) => {
      throw error instanceof TurnStopped ? new UsageError(error.message) : error;
    },
  ).finally(() => sandbox.close());
  const missing = [...strategies, ...tools.map(({ name }) => name), ...hooks].find((name) =>
    !(exported as string[]).includes(name)
  );
  if (missing) {
    throw new UsageError(`${place}: provides "${missing}", which ${entry} does not export. Give both the same name`);
  }
}

function extensionsOf(
  manifest: Manifest,
  { files, module, place }: { files: Files; module: PluginModule | undefined; place: string },
): Extensions {
  const strategy = (name: string): StrategyFactory => (context) => {
    const invoke = module?.invoker(name, { context }) ?? commandInvoker(name, { manifest, files, context });
    return async (conversation, signal) =>
      rewriteFrom(await invoke(strategyInput(conversation, context), signal), { conversation, manifest });
  };

  const tool = (spec: Manifest["provides"]["tools"][number]): (context: ExtensionContext) => Tool => {
    const schema = argumentSchema(spec.parameters, `${place}: the parameters of ${spec.name}`);
    return (context) => {
      const invoke = module!.invoker(spec.name, { context });
      return toolOf({
        ...spec,
        schema,
        leftOut: (args) => forbiddenNulls(args, spec.parameters),
        run: async (args, signal) => fromPlugin(await invoke({ args }, signal), { schema: toolResult, manifest }),
      });
    };
  };

  const hook = (name: string) => (context: ExtensionContext): Hook => {
    const memory = {};
    const [afterTool, beforeFinish] = ["afterTool", "beforeFinish"].map((member) =>
      module!.invoker(name, { context, member, memory })
    );
    return {
      async afterTool(result, call, signal) {
        const value = await afterTool!({ call: { name: call.name, args: argumentsOf(call) ?? {} }, result }, signal);
        return typeof value === "string"
          ? { ...result, content: value }
          : fromPlugin(value ?? result, { schema: toolResult, manifest });
      },
      async beforeFinish({ message }, { view }, signal) {
        const value = await beforeFinish!({ answer: message.content, view }, signal);
        return fromPlugin(value, { schema: z.string().nullish(), manifest }) || undefined;
      },
    };
  };

  const { name, version, provides } = manifest;
  return {
    strategies: Object.fromEntries(provides.strategies.map((name) => [name, strategy(name)])),
    tools: Object.fromEntries(provides.tools.map((spec) => [spec.name, tool(spec)])),
    hooks: Object.fromEntries(provides.hooks.map((name) => [name, hook(name)])),
    plugins: [{ name, version, hash: hashFiles(files) }],
    needsSystem: !module,
  };
}

function argumentSchema(parameters: Record<string, unknown>, what: string): z.ZodType {
  try {
    if (parameters.type !== "object") throw new Error('its type must be "object"');
    return limitedSchema(parameters);
  } catch (error) {
    throw new UsageError(`${what} are not a JSON Schema that can be used: ${messageOf(error)}`);
  }
}
