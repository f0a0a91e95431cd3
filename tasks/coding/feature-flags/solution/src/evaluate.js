import { hash } from "./hash.js";
import { matches } from "./targeting.js";

/** The flag's value for this user. See docs/model.md. */
export function evaluate(flag, user) {
  if (!flag.enabled) return flag.fallback;
  const rule = flag.rules?.find(({ when = [], percent = 100 }) =>
    when.every((condition) => matches(condition, user)) && inShare(flag, percent, user)
  );
  return rule ? rule.value : flag.fallback;
}

function inShare(flag, percent, user) {
  if (percent === 0) return false;
  if (percent === 100 || user.staff === true) return true;
  const id = user.id ?? user.deviceId ?? null;
  return id !== null && hash(`${flag.salt ?? flag.key}:${id}`) % 10000 < Math.round(percent * 100);
}
