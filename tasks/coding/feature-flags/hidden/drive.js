import { evaluate } from "../src/evaluate.js";
import { matches } from "../src/targeting.js";

/** Whether one condition matches, for each value of the user's attribute. */
export function tryValues(attribute, op, value, actuals) {
  return actuals.map((actual) => matches({ attribute, op, value }, { [attribute]: actual }));
}

export function tryUsers(flag, users) {
  return users.map((user) => evaluate(flag, user));
}
