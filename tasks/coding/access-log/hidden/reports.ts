import { topClients } from "../src/reports/clients.ts";
import { latencyByUpstream } from "../src/reports/latency.ts";

const USUAL = {
  time: 0,
  client: "203.0.113.7",
  method: "GET",
  path: "/",
  status: 200,
  bytes: 10,
  ms: 1,
  upstream: "orders",
  cached: false,
  attempts: 1,
};
const whole = (parts: object[]) => parts.map((part) => ({ ...USUAL, ...part }));

export const latency = (parts: object[], p: number) => latencyByUpstream(whole(parts), p);
export const clients = (parts: object[], limit: number) => topClients(whole(parts), limit);
