"""From strings to flat arrays of tokens and tags."""
