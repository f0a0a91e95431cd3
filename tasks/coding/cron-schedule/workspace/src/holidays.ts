const EVERY_YEAR = ["01-01", "05-01", "12-25", "12-26", "12-31"];

/** `date` is written YYYY-MM-DD. */
export function isHoliday(date: string): boolean {
  return EVERY_YEAR.includes(date.slice(5));
}
