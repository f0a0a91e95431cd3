const HANDBOOK = { limit: 5, deadline: "03-31" };

const LOCAL = {
  Ashmoor: { limit: 8, deadline: "04-30" },
  Brackwell: { limit: 10, deadline: "05-31" },
  Coldharbour: { limit: 7 },
  Dunmere: { deadline: "05-15" },
  Eastwick: { deadline: "04-30" },
  Fernhill: { limit: 6 },
  Greyford: { limit: 10, deadline: "09-30" },
  Highcombe: { limit: 4 },
  Ivybrook: { limit: 6.5 },
  Kingsreach: { limit: 10, deadline: "06-30" },
  Longmarsh: { deadline: "04-30" },
};

/** A site's carry-over terms: {limit, deadline}, in days and as MM-DD. */
export function termsFor(site) {
  return { ...HANDBOOK, ...LOCAL[site] };
}
