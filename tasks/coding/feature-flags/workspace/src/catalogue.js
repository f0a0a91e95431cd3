export const flags = [
  {
    key: "dark-mode",
    owner: "design",
    enabled: true,
    fallback: false,
    rules: [{ when: [{ attribute: "plan", op: "equals", value: "pro" }], value: true }],
  },
  {
    key: "checkout-layout",
    owner: "checkout",
    enabled: true,
    fallback: "classic",
    rules: [{ when: [{ attribute: "plan", op: "equals", value: "pro" }], value: "compact" }],
  },
  {
    key: "checkout-gift-wrap",
    owner: "checkout",
    enabled: false,
    fallback: false,
    rules: [{ when: [], value: true }],
  },
];
