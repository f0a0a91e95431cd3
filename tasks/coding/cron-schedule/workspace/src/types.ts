/** A parsed schedule. Every list is in ascending numeric order, with no repeats. */
export interface Schedule {
  /** The minutes of the day at which it fires, from 0 to 1439. Never empty. */
  minutes: number[];
  /** 1 is Monday and 7 is Sunday. Empty if the text names none. */
  weekdays: number[];
  /** Days of the month. Empty if the text gives none. */
  monthDays: number[];
  /** 1 is January. Empty if the text names none. */
  months: number[];
  holidays: "run" | "skip" | "shift";
}
