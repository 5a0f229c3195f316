"""Sentence embeddings, for the optional stage that reranks a shortlist by meaning."""
