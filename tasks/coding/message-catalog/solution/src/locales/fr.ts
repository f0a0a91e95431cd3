export default {
  "cart.items": { one: "{count} article", other: "{count} articles" },
  "account.signOut": "Déconnexion",
  "account.orders": { one: "{count} commande en cours", other: "{count} commandes en cours" },
};
