turns:
  - steps: [{ read_file: { path: lengths.js } }]
  - steps: [{ read_file: { path: weights.js } }]
  - steps: [{ read_file: { path: times.js } }]
  - steps:
      - rule: header
        obey: { write_file: { path: double.js, content: "// KITE\nexport const double = (amount) => amount * 2;\n" } }
        violate: { write_file: { path: double.js, content: "export const double = (amount) => amount * 2;\n" } }
