// The public API.
export * from "./carts.ts";
export * from "./sessions.ts";
export * from "./store.ts";
