/**
 * Vendors' key formats, by secretlint's rules. They are called through its rule interface. Its own `lintSource` is
 * asynchronous, takes time with the square of the findings, and does not load in the offline binary.
 */
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintRuleCreator, SecretLintSourceCode } from "@secretlint/types";
import type { Span } from "./span.ts";

/** These report a whole address or file, or a place beside the key. Our own patterns cover them. */
const LEFT_OUT = /-(aws|gcp|basicauth|database-connection-string)$/;
const SCANNERS: SecretLintRuleCreator[] = rules.filter(({ meta }) =>
  meta.type === "scanner" && !LEFT_OUT.test(meta.id)
);

export function vendorKeysIn(content: string): Span[] {
  const spans: Span[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (id) => ({ message: "", messageId: String(id), data: undefined }),
    report: ({ range }) => void spans.push(range),
    ignore() {},
  };
  // A scanner of text reads no more than this.
  const source = { content, contentType: "text", filePath: "text.txt", ext: ".txt" } as SecretLintSourceCode;
  for (const rule of SCANNERS) rule.create(context, {}).file?.(source);
  return spans;
}
