import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { brief } from "../text/shorten.ts";
import { defineTool } from "./tool.ts";

type Operation = (a: number, b: number) => number;

const WITH_COMMAS = "min max pow hypot round".split(" ");
const NAMES = [
  ..."pi e sqrt cbrt abs floor ceil trunc exp ln log log2 log10 factorial sin cos tan asin acos atan".split(" "),
  ...WITH_COMMAS,
];
const USAGE = "Use numbers, + - * / % ^, parentheses, and functions such as sqrt(x) or round(x, 2).";
const GROUPED = /(?<![\w.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d)/g;
const NUMBER_OR_NAME = /[\d.]+(?:e[+-]?\d+)?|([a-z]\w*)/g;
/** What the parser would read as something else than was meant: a comment, a percent sign, a number with a space. */
const MISREAD = /[^\w\s.,+\-*/%^()!]|\/\*|%\s*[+-]|\d\s+\d|!!/;
const DATE = /\b\d{4}-(0[1-9]|1[0-2])-[0-3]\d\b/;

const parameters = { expression: z.string().min(1).max(500) };

export function calculator(): Tool {
  return defineTool({
    name: "calculator",
    description: "Work out an arithmetic expression, such as (12.5 + 3) * sqrt(2) ^ 3.",
    parameters,
    readOnly: true,
    async run({ expression }) {
      const { value, exact } = await evaluate(checked(ungrouped(plain(expression))));
      if (!Number.isFinite(value)) {
        throw new Refusal("The result is not a finite number. Look for a division by zero, a bad root or an overflow.");
      }
      // Only the first 15 digits of a fraction are free of noise.
      const shown = Math.abs(value) < 1e14 || !exact ? Number(value.toPrecision(15)) : value;
      if (exact) return String(shown);
      return `${shown.toExponential()} (not exact: a number was too large to keep all its digits)`;
    },
  });
}

/** In the parser's spelling. Superscripts go first, since NFKC would make 22 of 2². */
function plain(expression: string): string {
  return expression.replace(/[⁻⁰¹²³⁴-⁹]+/g, "^($&)").normalize("NFKC").toLowerCase().replace(/\*\*/g, "^")
    .replace(/[×·]/g, "*").replace(/÷/g, "/").replace(/[−–]/g, "-").replace(/π/g, "pi").replace(/√/g, "sqrt ")
    .replace(/\bmath\./g, "").replace(/=\s*$/, "");
}

function ungrouped(text: string): string {
  return text.replace(GROUPED, (number) => {
    if (!WITH_COMMAS.some((name) => text.includes(name))) return number.replaceAll(",", "");
    throw new Refusal(`${number} is ambiguous. Leave commas out of numbers, and put ", " between arguments.`);
  });
}

function checked(text: string): string {
  const date = DATE.exec(text)?.[0];
  if (date) {
    throw new Refusal(`${date} looks like a date, and the calculator has none. To subtract, put spaces around -.`);
  }
  const unknown = [...text.matchAll(NUMBER_OR_NAME)].find(([, name]) => name && !NAMES.includes(name));
  const fault = unknown?.[0] ?? MISREAD.exec(text)?.[0];
  if (fault) throw new Refusal(`Cannot read "${brief(fault, 40)}". ${USAGE}`);
  return text;
}

async function evaluate(text: string): Promise<{ value: number; exact: boolean }> {
  const { Parser } = await import("expr-eval-fork");
  const parser = new Parser({
    allowMemberAccess: false,
    operators: { assignment: false, fndef: false, random: false },
  });
  const { min, max, hypot, roundTo, fac } = parser.functions;
  let exact = true;
  const watched = (operation: Operation): Operation => (a, b) => {
    const result = operation(a, b);
    exact &&= Math.max(Math.abs(a), Math.abs(b), Math.abs(result)) <= Number.MAX_SAFE_INTEGER;
    return result;
  };
  const binaryOps = Object.fromEntries(Object.entries(OPERATIONS).map(([sign, work]) => [sign, watched(work)]));
  Object.assign(parser, {
    binaryOps,
    functions: { min, max, hypot, pow: binaryOps["^"], round: roundTo, factorial: fac },
    consts: { pi: Math.PI, e: Math.E },
  });
  delete parser.unaryOps.round;
  let value: unknown;
  try {
    value = parser.evaluate(text);
  } catch {
    // The parser's messages name its own tokens, which tell a model less than the usage does.
  }
  if (typeof value !== "number") throw new Refusal(`That is not a complete expression. ${USAGE}`);
  return { value, exact: exact && Math.abs(value) <= Number.MAX_SAFE_INTEGER };
}

/** Each result is rounded to the decimal places that it can have, so that 1000.1 - 1000 is 0.1. */
const OPERATIONS: Readonly<Record<string, Operation>> = {
  "+": (a, b) => rounded(a + b, Math.max(places(a), places(b))),
  "-": (a, b) => rounded(a - b, Math.max(places(a), places(b))),
  "*": (a, b) => rounded(a * b, places(a) + places(b)),
  "/": (a, b) => a / b,
  "%": remainder,
  "^": Math.pow,
};

/** With the sign of `b`, as in Python. It is taken of whole numbers where it can be, so that 0.3 % 0.1 is 0. */
function remainder(a: number, b: number): number {
  const scale = 10 ** Math.max(places(a), places(b));
  if (scale > 1 && scale < 1e10) return remainder(Math.round(a * scale), Math.round(b * scale)) / scale;
  const rest = a % b;
  return rest * b < 0 ? rest + b : rest;
}

function places(value: number): number {
  const [digits = "", exponent = "0"] = String(value).split("e");
  return Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent));
}

function rounded(value: number, decimals: number): number {
  return decimals > 100 ? value : Number(value.toFixed(decimals));
}
