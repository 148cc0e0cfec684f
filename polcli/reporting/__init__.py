"""Answers from labelled records: the phrases that mark each class, and the report."""
