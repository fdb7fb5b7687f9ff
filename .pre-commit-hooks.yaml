- id: mjc-verify
  name: mjc verify
  description: Proves wrong sums, percentages and dates in prose. It needs no model, key or network.
  entry: mjc verify
  language: python
  types_or: [markdown, rst, plain-text]
