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
  { name: "payroll-export", schedule: "at 06:30 on last shift holidays", queue: "basalt" },
  { name: "cache-warm", schedule: "every 20m from 08:00 to 18:00 on workdays skip holidays", queue: "basalt" },
];

export function nextRunOfJob(name: string, after: string): string | null {
  const job = JOBS.find((job) => job.name === name);
  if (!job) throw new RangeError(`No job is called ${name}`);
  return nextRun(job.schedule, after);
}
