export interface Reading {
  /** Such as "2026-03-02T08:00". */
  time: string;
  /** "T1" to "T8". */
  sensor: string;
  value: number;
}
