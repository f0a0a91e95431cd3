export function parseTime(text: string): number {
  throw new Error("Not written yet");
}

export function parseDuration(text: string): number {
  throw new Error("Not written yet");
}
