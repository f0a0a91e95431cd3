export function deadlineFor(now: number, life: number | undefined): number {
  return life ? now + life : Infinity;
}

export function isExpired(deadline: number, now: number): boolean {
  return now >= deadline;
}
