export function cartSummary(locale: string, count: number): string {
  if (count === 0) return "Your cart is empty";
  return count === 1 ? "1 item" : count + " items";
}

export function promoBanner(locale: string): string {
  return "Free shipping this week";
}
