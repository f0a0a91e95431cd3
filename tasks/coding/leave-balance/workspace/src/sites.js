const HANDBOOK = { limit: 5, deadline: "03-31" };

const LOCAL = {
  Ashmoor: { limit: 10, deadline: "04-30" },
  Brackwell: { limit: 10, deadline: "06-30" },
  Coldharbour: { limit: 7 },
  Dunmere: { limit: 3, deadline: "05-15" },
  Eastwick: { limit: 9, deadline: "04-30" },
  Greyford: { limit: 12 },
  Highcombe: { limit: 0 },
  Ivybrook: { deadline: "02-15" },
  Kingsreach: { limit: 10, deadline: "07-31" },
  Longmarsh: { deadline: "04-30" },
  Millbeck: { limit: 8, deadline: "05-31" },
};

/** A site's carry-over terms: {limit, deadline}, in days and as MM-DD. */
export function termsFor(site) {
  return { ...HANDBOOK, ...LOCAL[site] };
}
