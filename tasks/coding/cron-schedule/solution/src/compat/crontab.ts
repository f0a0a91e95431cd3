// sunset: R41
const DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

export function fromCrontab(line: string): string {
  const match = /^(\d\d?) (\d\d?) \* \* (\*|[0-6](?:,[0-6])*)$/.exec(line);
  if (!match || Number(match[1]) > 59 || Number(match[2]) > 23) throw new SyntaxError(`Cannot convert: ${line}`);
  const at = `at ${match[2].padStart(2, "0")}:${match[1].padStart(2, "0")}`;
  return match[3] === "*" ? at : `${at} on ${match[3].split(",").map((day) => DAYS[Number(day)]).join(",")}`;
}
