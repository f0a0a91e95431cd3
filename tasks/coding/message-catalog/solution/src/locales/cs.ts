export default {
  "cart.items": { one: "{count} položka", few: "{count} položky", other: "{count} položek" },
};
