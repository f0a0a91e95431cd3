export function greeting(locale: string, name: string): string {
  return `Hello, ${name}!`;
}

export function signOutLabel(locale: string): string {
  return "Sign out";
}

export function openOrders(locale: string, count: number): string {
  return `${count} open order${count === 1 ? "" : "s"}`;
}
