/** The form in which names are compared. */
export function nameKey(name: string): string {
  return name.toLowerCase().replaceAll("&", " and ").replace(/[.']/g, "").replace(/[^a-z0-9]+/g, " ").trim()
    .replace(/( (ltd|limited|inc|gmbh|plc))+$/, "").replace(/^the /, "");
}

export function domainOf(website: string): string {
  return website.trim().toLowerCase().replace(/^https?:\/\//, "").replace(/^www\./, "").split(/[/?]/)[0];
}
