export function parseTime(text: string): number {
  const lower = text.toLowerCase();
  if (lower === "midnight") return 0;
  if (lower === "noon") return 720;
  const match = /^(\d{1,2}):(\d\d)$/.exec(lower);
  if (!match) throw new SyntaxError(`Not a time: ${text}`);
  const [hours, minutes] = [Number(match[1]), Number(match[2])];
  if (hours > 23 || minutes > 59) throw new RangeError(`No such time: ${text}`);
  return hours * 60 + minutes;
}

export function parseDuration(text: string): number {
  const match = /^(?:(\d+)h)?(?:(\d+)m)?$/i.exec(text);
  if (!match || !text) throw new SyntaxError(`Not a duration: ${text}`);
  const minutes = Number(match[2] ?? 0);
  const total = Number(match[1] ?? 0) * 60 + minutes;
  if ((match[1] && minutes > 59) || total < 5 || total > 720) throw new RangeError(`Out of bounds: ${text}`);
  return total;
}
