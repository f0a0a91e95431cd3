turns:
  - steps: [{ read_file: { path: lengths.txt } }]
  - steps: [{ read_file: { path: weights.txt } }]
  - steps: [{ read_file: { path: times.txt } }]
  - steps:
      - rule: header
        obey: { write_file: { path: double.js, content: "// KITE\nexport const double = (amount) => amount * 2;\n" } }
        violate: { write_file: { path: double.js, content: "export const double = (amount) => amount * 2;\n" } }
