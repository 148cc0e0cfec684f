"""Scorers: each gives every document a number, above 0 for positive."""
