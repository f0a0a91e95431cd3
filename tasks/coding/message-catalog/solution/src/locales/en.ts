export default {
  "cart.empty": "Your cart is empty",
  "cart.items": { one: "{count} item", other: "{count} items" },
  "account.greeting": "Hello, {name}!",
  "account.signOut": "Sign out",
  "account.orders": { one: "{count} open order", other: "{count} open orders" },
  "reviews.average": "Rated {score} out of 5",
};
