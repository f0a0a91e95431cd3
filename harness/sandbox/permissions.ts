/** Whether this process may read or write `path`. */
export function mayUse(path: string, name: "read" | "write"): boolean {
  return Deno.permissions.querySync({ name, path }).state === "granted";
}
