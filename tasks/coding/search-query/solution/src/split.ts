export function splitQuery(input: string): string[] {
  return input.match(/(?:"(?:\\[^]|[^"])*"?|[^\s"])+/g) ?? [];
}
