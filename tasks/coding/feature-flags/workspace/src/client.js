import { flags } from "./catalogue.js";
import { evaluate } from "./evaluate.js";

/** Whether the flag with this key is on for the user. */
export function isOn(key, user) {
  const flag = flags.find((flag) => flag.key === key);
  return flag !== undefined && evaluate(flag, user) === true;
}
