"""Word lists: reading them, and finding their terms in a batch."""
