import { flags } from "./catalogue.js";
import { evaluate } from "./evaluate.js";

/**
 * Whether the flag with this key is on for the user.
 * @deprecated Use evaluateAll. sunset: heron-9
 */
export function isOn(key, user) {
  const flag = flags.find((flag) => flag.key === key);
  return flag !== undefined && evaluate(flag, user) === true;
}

/** Every flag's value for the user, by key. */
export function evaluateAll(user) {
  return Object.fromEntries(flags.map((flag) => [flag.key, evaluate(flag, user)]));
}
