/** Reading what a test runner reports. */
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { Parser, type Result } from "tap-parser";
import { isGoReport, parseGoReport } from "./go_report.ts";
import { hasUncountedTests, STATUS_PROPERTY } from "./jest_junit.ts";
import type { TestOutcome } from "./test_outcome.ts";

const TODO = "it is a todo, which never passes";

/** What came of one run of a test command. */
export interface SuiteResult {
  readonly outcomes: readonly TestOutcome[];
  /** Why there is no report, if there is none. */
  readonly fault?: string;
  /** It passed a limit, such as that of time. */
  readonly stopped?: boolean;
  readonly output: string;
}

/** The tests in a JUnit XML, TAP or Go report. Throws `SyntaxError` for one that is broken or was cut short. */
export function parseReport(text: string): TestOutcome[] {
  if (isGoReport(text)) return parseGoReport(text);
  return text.trimStart().startsWith("<") ? parseJUnit(text) : parseTap(text);
}

/** pytest's own spelling, `tests/test_a.py::TestB::test_c`, is `tests.test_a.TestB.test_c` in its JUnit report. */
export function canonicalName(name: string): string {
  return name.replace(
    /^([^\s:]+)\.py::([^[]*)/,
    (_, file, rest) => `${file.replaceAll("/", ".")}.${rest.replaceAll("::", ".")}`,
  );
}

/** An element's children are under its tag, and its attributes under ":@". */
type XmlNode = Readonly<Record<string, XmlNode[]>> & { readonly ":@"?: Readonly<Record<string, string>> };

function parseJUnit(text: string): TestOutcome[] {
  if (XMLValidator.validate(text) !== true || /^\s*(<\?xml[^>]*>\s*)?<!DOCTYPE/.test(text)) {
    throw new SyntaxError("it is not well-formed XML");
  }
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    trimValues: false,
    htmlEntities: true,
    processEntities: { maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
    stopNodes: ["*.failure", "*.error", "*.skipped", "*.system-out", "*.system-err"],
  });
  return outcomesIn(parser.parse(text), { suites: [], hidesTodos: false });
}

interface Place {
  /** The names of the suites around a test, outermost first. */
  readonly suites: readonly string[];
  readonly hidesTodos: boolean;
}

function outcomesIn(nodes: readonly XmlNode[], place: Place): TestOutcome[] {
  return nodes.flatMap((node) => {
    if (node.testcase) return { names: namesOf(node, place.suites), ...resultOf(node, place) };
    if (!node.testsuite) return outcomesIn(node.testsuites ?? [], place);
    const suite = node[":@"] ?? {};
    const cases = node.testsuite.filter((child) => child.testcase).map((child) => child[":@"]?.name ?? "");
    const hidesTodos = hasUncountedTests(suite, cases);
    return outcomesIn(node.testsuite, { suites: [...place.suites, suite.name ?? ""], hidesTodos });
  });
}

function namesOf(node: XmlNode, suites: readonly string[]): string[] {
  const { name = "", classname = "", file = "" } = node[":@"] ?? {};
  const suite = suites.at(-1);
  const short = [classname && `${classname}.${name}`, suite && `${suite} > ${name}`, name];
  // node:test gives every test this classname, and escapes a quote twice.
  const fromNode = classname === "test" && suite !== "pytest";
  const joined = [...suites, name].filter(Boolean).join(" > ");
  const path = fromNode ? joined.replaceAll("&quot;", '"') : joined;
  const long = [path, `> ${path}`, file && `${file.replace(/^\/workspace\//, "")} > ${path}`];
  // jest-junit repeats the name as the classname, and starts it with a space if the test is in no suite.
  const first = fromNode ? path : classname === name && name.trim();
  return [...new Set([first, ...short, ...long].filter((name): name is string => Boolean(name)))];
}

function resultOf(node: XmlNode, { hidesTodos }: Place): Omit<TestOutcome, "names"> {
  const children = node.testcase!;
  const { status = "", time } = node[":@"] ?? {};
  const failure = children.find((child) => child.failure || child.error);
  const skip = children.find((child) => child.skipped);
  const properties = children.flatMap((child) => child.properties ?? []).map((property) => property[":@"]);
  const jestStatus = properties.find((property) => property?.name === STATUS_PROPERTY)?.value;
  // node:test runs a todo test, and reports its failure too.
  if (skip?.[":@"]?.type === "todo" || jestStatus === "todo") return { status: "skipped", message: TODO };
  if (failure || jestStatus === "failed") return { status: "failed", message: failure?.[":@"]?.message ?? "" };
  if (skip || /^(notrun|skipped|disabled)$/.test(jestStatus ?? status)) return { status: "skipped", message: "" };
  if (hidesTodos && !jestStatus && time === "0") {
    return { status: "skipped", message: "it may be a todo. The report has one, and does not say which" };
  }
  return { status: "passed", message: "" };
}

function parseTap(text: string): TestOutcome[] {
  const outcomes: TestOutcome[] = [];
  const listen = (parser: Parser): Parser =>
    parser.on("child", listen).on("assert", (result: Result) => {
      const { ok, skip, todo, name, fullname, diag } = result;
      const message = todo ? TODO : String(diag?.message ?? diag?.error ?? "");
      const names = [fullname, name, `> ${fullname}`];
      outcomes.push({ names, status: skip || todo ? "skipped" : ok ? "passed" : "failed", message });
    });
  const parser = listen(new Parser());
  parser.end(`${text.replaceAll("\r\n", "\n")}\n`);
  const { bailout, plan, count } = parser.results!;
  if (bailout) throw new SyntaxError("the runner bailed out");
  if (plan.start === null || plan.end === null || plan.end - plan.start + 1 !== count) {
    throw new SyntaxError("it is neither JUnit XML nor TAP with a plan that matches its tests");
  }
  return outcomes;
}
