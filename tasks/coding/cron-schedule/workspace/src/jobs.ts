import { nextRun } from "./next.ts";

export interface Job {
  name: string;
  schedule: string;
  queue: string;
}

export const JOBS: Job[] = [
  { name: "backup", schedule: "at 01:15", queue: "default" },
  { name: "log-rotate", schedule: "every 6h", queue: "default" },
  { name: "weekly-digest", schedule: "at 07:00 on mon", queue: "default" },
];

export function nextRunOfJob(name: string, after: string): string | null {
  const job = JOBS.find((job) => job.name === name);
  if (!job) throw new RangeError(`No job is called ${name}`);
  return nextRun(job.schedule, after);
}
