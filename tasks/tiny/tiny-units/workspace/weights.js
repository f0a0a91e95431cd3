/** Turns grams into pounds. */
export function gramsToPounds(amount) {
  return amount * 1 / 453.592;
}

/** Turns grams into ounces. */
export function gramsToOunces(amount) {
  return amount * 1 / 28.3495;
}

/** Turns grams into stones. */
export function gramsToStones(amount) {
  return amount * 1 / 6350.29;
}

/** Turns pounds into grams. */
export function poundsToGrams(amount) {
  return amount * 453.592 / 1;
}

/** Turns pounds into ounces. */
export function poundsToOunces(amount) {
  return amount * 453.592 / 28.3495;
}

/** Turns pounds into stones. */
export function poundsToStones(amount) {
  return amount * 453.592 / 6350.29;
}

/** Turns ounces into grams. */
export function ouncesToGrams(amount) {
  return amount * 28.3495 / 1;
}

/** Turns ounces into pounds. */
export function ouncesToPounds(amount) {
  return amount * 28.3495 / 453.592;
}

/** Turns ounces into stones. */
export function ouncesToStones(amount) {
  return amount * 28.3495 / 6350.29;
}

/** Turns stones into grams. */
export function stonesToGrams(amount) {
  return amount * 6350.29 / 1;
}

/** Turns stones into pounds. */
export function stonesToPounds(amount) {
  return amount * 6350.29 / 453.592;
}

/** Turns stones into ounces. */
export function stonesToOunces(amount) {
  return amount * 6350.29 / 28.3495;
}
