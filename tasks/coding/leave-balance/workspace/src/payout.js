const WORKING_DAYS = 260;

/**
 * The cents due to a leaver for `balance` days; negative when we recover money.
 * leaver: {salaryCents, pattern, reason}, where reason is "resignation", "retirement" or "redundancy".
 */
export function payout(leaver, balance) {
  const rate = Math.floor(leaver.salaryCents / WORKING_DAYS);
  return Math.floor(rate * balance);
}
