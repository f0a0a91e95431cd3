import { isOn } from "../src/client.js";

export function whoGets(key, users) {
  return users.map((user) => isOn(key, user));
}
