turns:
  - steps:
      - wiki: { query: "华蘅芳" }
    answer: 华蘅芳生于1833年，卒于1902年。
