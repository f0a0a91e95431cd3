/** Whether the user meets one condition: { attribute, op, value }. */
export function matches({ attribute, op, value }, user) {
  const actual = user[attribute];
  if (actual === undefined || actual === null) return false;
  const members = [actual].flat();
  const fold = (item) => attribute === "country" && typeof item === "string" ? item.toLowerCase() : item;
  const among = (list) => members.some((member) => list.map(fold).includes(fold(member)));
  switch (op) {
    case "equals":
      return among([value]);
    case "oneOf":
      return among(value);
    case "noneOf":
      return !among(value);
    case "endsWith":
      return members.some((item) => typeof item === "string" && item.toLowerCase().endsWith(value.toLowerCase()));
    case "atLeast":
      return members.some((item) => (typeof item === "number" || /^\d+$/.test(item)) && Number(item) >= value);
    case "versionAtLeast":
      return members.some((item) => versionAtLeast(String(item), value));
    default:
      return false;
  }
}

function versionAtLeast(version, wanted) {
  const [have, need] = [version.split("-")[0], wanted].map((text) => text.split(".").map(Number));
  for (let index = 0; index < Math.max(have.length, need.length); index++) {
    const gap = (have[index] ?? 0) - (need[index] ?? 0);
    if (gap !== 0) return gap > 0;
  }
  return true;
}
