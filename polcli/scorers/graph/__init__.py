"""Polarity PageRank, and the word graph that it runs on."""
