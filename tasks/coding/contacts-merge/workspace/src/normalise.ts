/** The form in which names are compared. */
export function nameKey(name: string): string {
  return name.trim().toLowerCase();
}

export function domainOf(website: string): string {
  return website.replace("http://", "");
}
