import { termsFor } from "./sites.js";

/**
 * What last year's closing balance adds to this year's, as of the end of a day: the days brought forward, less any that
 * have lapsed. Carried days that were used have not lapsed, so they still count here. A lapse first shows on the day
 * after the deadline.
 * taken: this year's holiday so far, as [{date, days}].
 */
export function carriedOver(site, closingBalance, taken, asOf) {
  const { limit, deadline } = termsFor(site);
  const brought = Math.max(0, Math.min(closingBalance, limit));
  if (asOf.slice(5) < deadline) return brought;
  const used = taken.reduce((sum, { days }) => sum + days, 0);
  return Math.min(brought, used);
}
