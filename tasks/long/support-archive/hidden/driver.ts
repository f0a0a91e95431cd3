import * as index from "../src/index.ts";
import { refund } from "../src/refunds.ts";
import { route } from "../src/router.ts";

const TICKET = { topic: "howto", channel: "email", plan: "basic", country: "DE", orderCents: 5000, contacts: 1 };
const CLAIM = {
  reason: "changed-mind",
  category: "cookware",
  plan: "basic",
  day: 5,
  opened: false,
  itemCents: 4999,
  shippingCents: 450,
};

/** Each argument says how one ticket or claim differs from the plain one above. */
export const routes = (...changes: object[]) =>
  changes.map((change) => route({ ...TICKET, ...change })).map(({ queue, priority }) => `${queue} ${priority}`);

export const refunds = (...changes: object[]) =>
  changes.map((change) => refund({ ...CLAIM, ...change })).map(({ cents, method }) => `${cents} ${method}`);

export const load = (...changes: object[]) => index.queueLoad(changes.map((change) => ({ ...TICKET, ...change })));
