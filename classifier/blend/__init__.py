"""The default method: several scorers, and a learned ranker over their best candidates."""
