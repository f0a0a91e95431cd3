export default {
  "account.greeting": "Grüezi, {name}!",
};
