import { SERVICE_NAMES as BASE } from "./services.ts";

export const SERVICE_NAMES: Record<string, string> = { ...BASE, SAT: "Saturday delivery", LKR: "Locker drop-off" };
