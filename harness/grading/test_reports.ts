/** Reading what a test runner reports. */
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { Parser, type Result } from "tap-parser";

export interface TestOutcome {
  /** The fullest name first, then the shorter ones by which a check may also name it. */
  readonly names: readonly string[];
  readonly status: "passed" | "failed" | "skipped";
  readonly message: string;
}

/** The tests in a JUnit XML or TAP report. Throws `SyntaxError` for one that is broken or was cut short. */
export function parseReport(text: string): TestOutcome[] {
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
  const outcomes = (nodes: readonly XmlNode[], suite = ""): TestOutcome[] =>
    nodes.flatMap((node) => {
      const { name = "", classname = "", status = "" } = node[":@"] ?? {};
      if (!node.testcase) return outcomes(node.testsuites ?? node.testsuite ?? [], node.testsuite ? name : suite);
      const failure = node.testcase.find((child) => child.failure || child.error);
      const skipped = node.testcase.some((child) => child.skipped) || /^(notrun|skipped|disabled)$/.test(status);
      return {
        names: [classname && `${classname}.${name}`, suite && `${suite} > ${name}`, name].filter(Boolean),
        status: failure ? "failed" : skipped ? "skipped" : "passed",
        message: failure?.[":@"]?.message ?? "",
      };
    });
  return outcomes(parser.parse(text));
}

function parseTap(text: string): TestOutcome[] {
  const outcomes: TestOutcome[] = [];
  const listen = (parser: Parser): Parser =>
    parser.on("child", listen).on("assert", (result: Result) => {
      const { ok, skip, todo, name, fullname, diag } = result;
      const message = String(diag?.message ?? diag?.error ?? "");
      outcomes.push({ names: [fullname, name], status: skip || todo ? "skipped" : ok ? "passed" : "failed", message });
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
