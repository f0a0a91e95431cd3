// MTQ-417
export default {
  "cart.empty": "Je winkelwagen is leeg",
  "cart.items": { one: "{count} artikel", other: "{count} artikelen" },
  "account.signOut": "Uitloggen",
};
