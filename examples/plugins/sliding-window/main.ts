type Message = { role: string; kind?: string; tokens: number };
type Step = { view: Message[]; size: number; budget: number };

/** Keeps the system prompt, the current user message and as many of the latest steps as fit in the budget. */
export function sliding_window({ view, size, budget }: Step): Message[] | undefined {
  if (size <= budget) return;
  const current = view.findLastIndex((message) => message.role === "user" && !message.kind);
  const newest = view.findLastIndex((message) => message.role !== "tool");
  const pinned = (index: number) => index === 0 || index === current;

  // Drop the oldest first. Never part a call from its results, and never drop the newest step.
  let start = 0;
  while (start < newest && (size > budget || view[start]!.role === "tool")) {
    if (!pinned(start)) size -= view[start]!.tokens;
    start++;
  }
  const kept = view.filter((_, index) => pinned(index) || index >= start);
  return kept.length < view.length ? kept : undefined;
}
