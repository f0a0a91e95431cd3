export default {
  "cart.empty": "Dein Warenkorb ist leer",
  "cart.items": "{count} Artikel",
  "account.greeting": "Hallo, {name}!",
  "account.signOut": "Abmelden",
  "reviews.average": "{score} von 5 Sternen",
};
