const WEEKS = 52;

function halfUpTally(cents) {
  return Math.floor(cents + 0.5);
}

/**
 * The cents due to a leaver for `balance` days; negative when we recover money.
 * leaver: {salaryCents, pattern, reason}, where reason is "resignation", "retirement" or "redundancy".
 */
export function payout(leaver, balance) {
  const days = Math.max(balance, leaver.reason === "redundancy" ? 0 : -5);
  return halfUpTally(leaver.salaryCents * days / (WEEKS * leaver.pattern.length));
}
