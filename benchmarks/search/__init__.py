"""How well and how fast search answers. The figures are in docs/methods.md and docs/speed.md."""
