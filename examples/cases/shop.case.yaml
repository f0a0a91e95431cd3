# A made-up case for `harnesslab recompact`, short enough for a small local model.
must_keep: ["Always keep prices in whole cents."]
cases:
  - messages:
      - user: "Add a discount field to the cart."
      - assistant: "I added discount to the Cart class in src/cart.ts, and a column for it in the database. The total now takes the discount off before the tax is added. A discount that is larger than the subtotal gives a total of zero, and never a negative one. The checkout page shows it on a line of its own."
      - user: "Good. Always keep prices in whole cents."
      - assistant: "Understood. The discount was a decimal number, so I changed it to an integer, and wrote a migration that multiplies the stored values by 100. A percentage is now rounded once, at the end, and half a cent goes up. I checked the other fields of the cart, and they were integers already."
      - user: "Show the saving in the receipt email."
      - assistant: "The template in emails/receipt.html now has a line that says how much the customer saved. It is left out when there is no discount. I sent a test email to the local mail catcher, and it looks right on a narrow screen too. The plain text version of the email has the same line."
      - user: "Add gift cards next."
