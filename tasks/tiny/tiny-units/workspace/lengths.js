/** Turns metres into feet. */
export function metresToFeet(amount) {
  return amount * 1 / 0.3048;
}

/** Turns metres into inches. */
export function metresToInches(amount) {
  return amount * 1 / 0.0254;
}

/** Turns metres into miles. */
export function metresToMiles(amount) {
  return amount * 1 / 1609.344;
}

/** Turns feet into metres. */
export function feetToMetres(amount) {
  return amount * 0.3048 / 1;
}

/** Turns feet into inches. */
export function feetToInches(amount) {
  return amount * 0.3048 / 0.0254;
}

/** Turns feet into miles. */
export function feetToMiles(amount) {
  return amount * 0.3048 / 1609.344;
}

/** Turns inches into metres. */
export function inchesToMetres(amount) {
  return amount * 0.0254 / 1;
}

/** Turns inches into feet. */
export function inchesToFeet(amount) {
  return amount * 0.0254 / 0.3048;
}

/** Turns inches into miles. */
export function inchesToMiles(amount) {
  return amount * 0.0254 / 1609.344;
}

/** Turns miles into metres. */
export function milesToMetres(amount) {
  return amount * 1609.344 / 1;
}

/** Turns miles into feet. */
export function milesToFeet(amount) {
  return amount * 1609.344 / 0.3048;
}

/** Turns miles into inches. */
export function milesToInches(amount) {
  return amount * 1609.344 / 0.0254;
}
