/** The addresses inside a report. The page's script uses these functions too. */

export interface Address {
  /** `TASK.ARM.RUN`. */
  readonly episode?: string | undefined;
  /** In the page of `analyze`. */
  readonly conversation?: string | undefined;
  /** A place in the episode or conversation, such as `step-8`. */
  readonly at?: string | undefined;
  /** `pair` shows the episode beside the baseline's. */
  readonly view?: string | undefined;
  readonly task?: string | undefined;
  readonly tag?: string | undefined;
  readonly arm?: string | undefined;
  readonly verdict?: string | undefined;
  readonly rule?: string | undefined;
  /** `worse` or `better` than the baseline's episode. */
  readonly change?: string | undefined;
  readonly agent?: string | undefined;
  readonly project?: string | undefined;
  /** What a conversation must have, such as `incident`. */
  readonly has?: string | undefined;
  /** A day, such as `2026-03-01`. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  readonly sort?: string | undefined;
  readonly search?: string | undefined;
}

export function linkTo(address: Address): string {
  const encoded = (value: string): string => encodeURIComponent(value.toWellFormed()).replaceAll("%40", "@");
  const fields = Object.entries(address).filter(([, value]) => value);
  return `#${fields.map(([name, value]) => `${name}=${encoded(value)}`).join("&")}`;
}

export function addressIn(hash: string): Address {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}
