"""Spreadsheets and other exports, to and from records."""
