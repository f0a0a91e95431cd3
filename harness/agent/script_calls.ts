/** The tool calls in a piece of JavaScript, such as Codex's `await tools.exec_command({cmd: "ls"})`. Nothing is run. */
import { type AnyNode, parse } from "acorn";
import { full } from "acorn-walk";

export interface ScriptCall {
  /** Empty if the tool is chosen at run time. */
  readonly name: string;
  /** Its argument, without the parts that are computed. */
  readonly input: unknown;
  readonly isComputed: boolean;
}

const COMPUTED = Symbol("computed");
/** Constants that are made of constants. */
const MAX_DEPTH = 50;

/** Gives nothing for a text that is no JavaScript, or that never names `tools`. */
export function callsInScript(code: string): ScriptCall[] | undefined {
  const nodes = nodesIn(code);
  const mentions = nodes.filter(isTools);
  if (mentions.length === 0) return /\w\(/.test(code) && nodes.length > 0 ? [] : undefined;
  const constants = constantsIn(nodes);
  const calls = nodes.flatMap((node): ScriptCall[] => {
    if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return [];
    if (!isTools(node.callee.object)) return [];
    const name = keyName(node.callee.property, node.callee.computed);
    const reader = new ValueReader(constants);
    const input = node.arguments[0] ? reader.value(node.arguments[0], 0) : {};
    return [{
      name: name ?? "",
      input: input === COMPUTED ? undefined : input,
      isComputed: reader.isComputed || name === undefined,
    }];
  });
  // As in `const run = tools.exec_command`.
  const isPassedOn = mentions.length > calls.length;
  return isPassedOn ? [...calls, { name: "", input: undefined, isComputed: true }] : calls;
}

function nodesIn(code: string): AnyNode[] {
  const nodes: AnyNode[] = [];
  try {
    const options = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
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

/** Each `const` whose name is given once. A parameter of the same name, or a change to its fields, rules it out. */
function constantsIn(nodes: readonly AnyNode[]): Map<string, AnyNode> {
  const values = new Map<string, AnyNode>();
  const uncertain = new Set<string>();
  for (const node of nodes) {
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        if (id.type !== "Identifier") continue;
        if (node.kind !== "const" || !init || values.has(id.name)) uncertain.add(id.name);
        else values.set(id.name, init);
      }
    }
    const target = node.type === "AssignmentExpression" && node.left.type === "MemberExpression" && node.left.object;
    for (const named of [...target ? [target] : [], ..."params" in node ? node.params : []]) {
      if (named.type === "Identifier") uncertain.add(named.name);
    }
  }
  return new Map([...values].filter(([name]) => !uncertain.has(name)));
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
      case "BinaryExpression":
        return node.operator === "+" ? all([node.left, node.right])?.join("") ?? COMPUTED : COMPUTED;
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
