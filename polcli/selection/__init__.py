"""Rank scored records, and choose the surest to train on."""
