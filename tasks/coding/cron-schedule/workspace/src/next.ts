export function nextRun(text: string, after: string): string | null {
  throw new Error("Not written yet");
}
