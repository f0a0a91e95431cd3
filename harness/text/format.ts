/** Figures as text. What is unknown reads "n/a", never 0. A page runs these functions too, so they use no constant. */

/** Rounding never turns "some" into 0% or "nearly all" into 100%. */
export function percent(rate: number | null): string {
  if (rate === null) return "n/a";
  const rounded = Math.round(rate * 100);
  return rounded === 0 && rate > 0 ? "<1%" : rounded === 100 && rate < 1 ? ">99%" : `${rounded}%`;
}

export function dollars(amount: number | null): string {
  if (amount === null) return "n/a";
  const size = Math.abs(amount);
  const digits = size >= 1 || size === 0 ? 2 : Math.max(4, 1 - Math.floor(Math.log10(size)));
  return `${amount < 0 ? "-" : ""}$${size.toFixed(digits)}`;
}

export function tokens(count: number | null): string {
  if (count === null) return "n/a";
  if (Math.abs(count) >= 999_950) return `${(count / 1e6).toFixed(2)}M`;
  return Math.abs(count) >= 999.5 ? `${(count / 1e3).toFixed(1)}k` : String(Math.round(count));
}

export function decimal(value: number | null, digits = 1): string {
  return value === null ? "n/a" : value.toFixed(digits);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "2026-03-01 14:05", in this machine's time zone. `time` is in milliseconds since 1970. */
export function localTime(time: number): string {
  const date = new Date(time);
  const two = (value: number): string => String(value).padStart(2, "0");
  const day = `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
  return `${day} ${two(date.getHours())}:${two(date.getMinutes())}`;
}

/** For JSON. */
export function isoTime(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${decimal(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** The first few of `names`, and how many more there are. */
export function some(names: readonly string[], most = 6): string {
  return names.length > most ? `${names.slice(0, most).join(", ")} and ${names.length - most} more` : names.join(", ");
}

/** A change, with its sign. A small one keeps a decimal, so that it does not read as none. */
export function signed(value: number): string {
  const text = Math.abs(value).toFixed(Math.abs(value) < 0.95 && Math.abs(value) >= 0.05 ? 1 : 0);
  return Number(text) === 0 ? "0" : `${value < 0 ? "-" : "+"}${text}`;
}

/** Rounded up, so that what is not significant never reads as 0.05. */
export function pValue(p: number): string {
  return p < 0.001 ? "< 0.001" : `= ${(Math.ceil(p * 1000 - 1e-9) / 1000).toFixed(3)}`;
}

/** A difference of rates. */
export function points(difference: number): number {
  return Number((difference * 100).toFixed(2));
}

/** The part of a request at which a cache break starts. */
export function changedPart({ message, role }: { message: number; role: string }): string {
  if (role === "none") return "no message";
  return role === "tools" ? "the tools" : `message ${message + 1} (${role})`;
}
