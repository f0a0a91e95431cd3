import { termsFor } from "../src/sites.js";

export function allTerms(sites) {
  return Object.fromEntries(sites.map((site) => [site, [termsFor(site).limit, termsFor(site).deadline]]));
}
