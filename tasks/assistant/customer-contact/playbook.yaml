turns:
  - steps:
      - get_customer: { id: 202 }
    answer: Sam Okafor is the contact at Brightwater Labs.
  - steps:
      - update_deal: { id: 302, stage: won }
    answer: Deal 302, Lab expansion, is marked as won.
