"""How well and how fast search answers. The figures are in README.md."""
