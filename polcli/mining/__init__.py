"""Find what each opinion is about: its target, the target's topic, and its own polarity."""
