/** The tool calls in a piece of JavaScript, such as Codex's `await tools.exec_command({cmd: "ls"})`. Nothing is run. */
import { type AnyNode, type CallExpression, parse } from "acorn";
import { full } from "acorn-walk";

export interface ScriptCall {
  /** Empty if the tool is chosen at run time. */
  readonly name: string;
  /** Its argument, without the parts that are computed. */
  readonly input: unknown;
  readonly isComputed: boolean;
}

const COMPUTED = Symbol("computed");
const WAYS_TO_TOOLS = new Set(["tools", "globalThis", "eval", "Function"]);
/** Constants that are made of constants. */
const MAX_DEPTH = 50;

/** Gives nothing for a text that is no JavaScript, or that never names `tools`. */
export function callsInScript(code: string): ScriptCall[] | undefined {
  const nodes = nodesIn(code);
  const mentions = nodes.filter((node) => node.type === "Identifier" && WAYS_TO_TOOLS.has(node.name));
  if (mentions.length === 0) return /\w\(/.test(code) && nodes.length > 0 ? [] : undefined;
  const constants = constantsIn(nodes);
  const calls = nodes.flatMap((node): ScriptCall[] => {
    if (node.type !== "CallExpression") return [];
    const method = methodOf(node);
    if (!method || !isTools(method.object)) return [];
    const { name } = method;
    const reader = new ValueReader(constants);
    const input = node.arguments[0] ? reader.value(node.arguments[0], 0) : {};
    return [{
      name: name ?? "",
      input: input === COMPUTED ? undefined : input,
      isComputed: reader.isComputed || name === undefined,
    }];
  });
  // As in `const run = tools.exec_command`, or `eval(code)`.
  const isPassedOn = mentions.length > calls.length;
  return isPassedOn ? [...calls, { name: "", input: undefined, isComputed: true }] : calls;
}

function nodesIn(code: string): AnyNode[] {
  const nodes: AnyNode[] = [];
  try {
    const options = {
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowImportExportEverywhere: true,
    };
    full(parse(code, { ecmaVersion: "latest", ...options }), (node) => void nodes.push(node));
    return nodes;
  } catch {
    return [];
  }
}

function isTools(node: AnyNode): boolean {
  return node.type === "Identifier" && node.name === "tools";
}

function keyName(key: AnyNode, isComputed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !isComputed ? key.name : undefined;
}

/** Each `const` whose name is given once, and whose value nothing may change. */
function constantsIn(nodes: readonly AnyNode[]): Map<string, AnyNode> {
  const values = new Map<string, AnyNode>();
  const uncertain = new Set<string>();
  for (const node of nodes) {
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        if (id.type === "Identifier" && node.kind === "const" && init && !values.has(id.name)) {
          values.set(id.name, init);
        } else for (const name of namesIn(id)) uncertain.add(name);
      }
    }
    const targets = "params" in node ? node.params : node.type === "AssignmentExpression" ? [node.left] : [];
    for (const name of targets.flatMap(namesIn)) uncertain.add(name);
  }
  const handedOn = new Set(nodes.flatMap(namesHandedOn));
  const mayChange = (name: string, { type }: AnyNode): boolean =>
    handedOn.has(name) && (type === "ArrayExpression" || type === "ObjectExpression");
  return new Map([...values].filter(([name, value]) => !uncertain.has(name) && !mayChange(name, value)));
}

/** The variables in a pattern, such as `{ cmd }`, or in the target of an assignment. */
function namesIn(pattern: AnyNode): string[] {
  const names: string[] = [];
  full(pattern, (node) => {
    if (node.type === "Identifier") names.push(node.name);
  });
  return names;
}

/** The variables that a call could change, as in `words.push(x)` or `Object.assign(args, more)`. */
function namesHandedOn(node: AnyNode): string[] {
  if (node.type !== "CallExpression") return [];
  const method = methodOf(node);
  if (method && (isTools(method.object) || method.name === "join")) return [];
  return [...method ? [method.object] : [], ...node.arguments].flatMap((part) =>
    part.type === "Identifier" ? part.name : []
  );
}

function methodOf({ callee }: CallExpression): { object: AnyNode; name: string | undefined } | undefined {
  if (callee.type !== "MemberExpression") return undefined;
  return { object: callee.object, name: keyName(callee.property, callee.computed) };
}

function isStringRaw(tag: AnyNode): boolean {
  if (tag.type !== "MemberExpression" || tag.object.type !== "Identifier") return false;
  return tag.object.name === "String" && keyName(tag.property, tag.computed) === "raw";
}

class ValueReader {
  isComputed = false;
  #steps = 0;

  constructor(readonly constants: ReadonlyMap<string, AnyNode>) {}

  value(node: AnyNode | null | undefined, depth: number): unknown {
    // The count of steps stops constants that double each other.
    const value = node && depth < MAX_DEPTH && this.#steps++ < 10_000 ? this.#read(node, depth + 1) : COMPUTED;
    this.isComputed ||= value === COMPUTED;
    return value;
  }

  #read(node: AnyNode, depth: number): unknown {
    const all = (nodes: readonly (AnyNode | null)[]): unknown[] | undefined => {
      const values = nodes.map((item) => this.value(item, depth));
      return values.includes(COMPUTED) ? undefined : values;
    };
    switch (node.type) {
      case "Literal":
        return node.bigint ?? node.value;
      case "Identifier":
        return this.value(this.constants.get(node.name), depth);
      case "ArrayExpression":
        return all(node.elements) ?? COMPUTED;
      case "BinaryExpression": {
        const sides = node.operator === "+" ? all([node.left, node.right]) : undefined;
        return sides?.some((side) => typeof side === "string") ? sides.join("") : COMPUTED;
      }
      case "CallExpression": {
        const method = methodOf(node);
        if (method?.name !== "join" && method?.name !== "trim") return COMPUTED;
        const [object, separator = ","] = all([method.object, ...node.arguments]) ?? [];
        if (method.name === "trim") return typeof object === "string" ? object.trim() : COMPUTED;
        return Array.isArray(object) ? object.join(String(separator)) : COMPUTED;
      }
      case "TaggedTemplateExpression": {
        const values = isStringRaw(node.tag) ? all(node.quasi.expressions) : undefined;
        return values ? String.raw({ raw: node.quasi.quasis.map(({ value }) => value.raw) }, ...values) : COMPUTED;
      }
      case "TemplateLiteral": {
        const values = all(node.expressions);
        return values ? String.raw({ raw: node.quasis.map(({ value }) => value.cooked ?? "") }, ...values) : COMPUTED;
      }
      case "ObjectExpression": {
        const entries = node.properties.map((property) => {
          const name = property.type === "Property" ? keyName(property.key, property.computed) : undefined;
          return [name, this.value(name !== undefined && "value" in property ? property.value : undefined, depth)];
        });
        // A spread or a computed name can replace any field.
        if (entries.some(([name]) => name === undefined)) return COMPUTED;
        return Object.fromEntries(entries.filter(([, value]) => value !== COMPUTED));
      }
      default:
        return COMPUTED;
    }
  }
}
