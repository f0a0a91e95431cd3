export function splitQuery(input: string): string[] {
  return input.split(" ").filter(Boolean);
}
