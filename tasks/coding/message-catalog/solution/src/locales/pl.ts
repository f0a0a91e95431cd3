export default {
  "cart.items": { one: "{count} produkt", few: "{count} produkty", many: "{count} produktów" },
};
