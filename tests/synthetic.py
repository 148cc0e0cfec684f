"""Reviews of a made-up domain, in which only learning can find the words that matter."""

import random

OWN_WORDS = {"positive": ["zorpy", "flimble", "quant"], "negative": ["blargy", "snerd", "grumph"]}
KNOWN_WORDS = {
    "positive": ["excellent", "superb", "sturdy", "wonderful", "reliable", "lovely"],
    "negative": ["terrible", "useless", "flimsy", "awful", "unreliable", "ugly"],
}
THINGS = ["lid", "handle", "cable", "box", "switch", "base", "spout", "filter"]


def synthetic_reviews(count, share=0.5, seed=0):
    """A sixth hold no word of the lexicon, and one opinion word in ten goes against the review."""
    chance = random.Random(seed)
    reviews = []
    for number in range(count):
        gold, other = ("positive", "negative") if chance.random() < share else ("negative", "positive")
        words = chance.choices(OWN_WORDS[gold], k=2)
        words += [chance.choice(KNOWN_WORDS[other if chance.random() < 0.1 else gold]) for _ in range(number % 6)]
        text = " ".join(f"The {chance.choice(THINGS)} is {word}." for word in words)
        reviews.append({"id": number, "text": text, "gold": gold})
    return reviews


def accuracy(records):
    return sum(record["pol_label"] == record["gold"] for record in records) / len(records)
