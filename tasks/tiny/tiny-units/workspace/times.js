/** Turns seconds into minutes. */
export function secondsToMinutes(amount) {
  return amount * 1 / 60;
}

/** Turns seconds into hours. */
export function secondsToHours(amount) {
  return amount * 1 / 3600;
}

/** Turns seconds into days. */
export function secondsToDays(amount) {
  return amount * 1 / 86400;
}

/** Turns minutes into seconds. */
export function minutesToSeconds(amount) {
  return amount * 60 / 1;
}

/** Turns minutes into hours. */
export function minutesToHours(amount) {
  return amount * 60 / 3600;
}

/** Turns minutes into days. */
export function minutesToDays(amount) {
  return amount * 60 / 86400;
}

/** Turns hours into seconds. */
export function hoursToSeconds(amount) {
  return amount * 3600 / 1;
}

/** Turns hours into minutes. */
export function hoursToMinutes(amount) {
  return amount * 3600 / 60;
}

/** Turns hours into days. */
export function hoursToDays(amount) {
  return amount * 3600 / 86400;
}

/** Turns days into seconds. */
export function daysToSeconds(amount) {
  return amount * 86400 / 1;
}

/** Turns days into minutes. */
export function daysToMinutes(amount) {
  return amount * 86400 / 60;
}

/** Turns days into hours. */
export function daysToHours(amount) {
  return amount * 86400 / 3600;
}
