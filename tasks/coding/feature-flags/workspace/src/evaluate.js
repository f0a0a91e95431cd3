/** The flag's value for this user. See docs/model.md. */
export function evaluate(flag, user) {
  return flag.fallback;
}
