"""The fields that polcli writes. Any other field is the user's, and passes through."""

DEFAULT_TEXT_FIELDS = ("text",)
DEFAULT_LANGUAGE = "en"
UNKNOWN_LANGUAGE = "und"  # also stands for every language that we don't offer, which is read with no lexicon

PREFIX = "pol_"
TEXT_FIELD = "pol_text_field"
LANG = "pol_lang"
TOKENS = "pol_tokens"
TAGS = "pol_tags"
SCORE = "pol_score"
LABEL = "pol_label"
HITS = "pol_hits"
CONFIDENCE = "pol_confidence"
RANK = "pol_rank"
TEACHER = "pol_teacher"
SELECTED = "pol_selected"
RATIO = "pol_ratio"
PROB = "pol_prob"
EVIDENCE = "pol_evidence"
VERDICT = "pol_verdict"
CHANCE = "pol_chance"
GUESS = "pol_guess"
ERROR = "pol_error"
RECORD = "pol_record"
FIELD = "pol_field"
START = "pol_start"
END = "pol_end"
ASPECTS = "pol_aspects"
TERM = "pol_term"
TOPIC = "pol_topic"
IMPLICIT = "pol_implicit"
REVIEW_LABEL = "pol_review_label"
ABOUT = "pol_about_"  # and a topic

# Writing a score makes these stale.
DERIVED_FROM_SCORE = frozenset({HITS, RANK, SELECTED, RATIO, PROB, EVIDENCE, GUESS})
# And these say nothing of a part of the text.
DERIVED_FROM_TEXT = DERIVED_FROM_SCORE | {
    TOKENS,
    TAGS,
    SCORE,
    LABEL,
    CONFIDENCE,
    TEACHER,
    FIELD,
    ASPECTS,
    VERDICT,
    CHANCE,
}

POSITIVE = "positive"
NEGATIVE = "negative"
MIXED = "mixed"
NEUTRAL = "neutral"
