"""Cut clauses into noun, verb, adjective and prepositional chunks, to find how far negation reaches."""

import numpy as np

from polcli.arrays import Bools, Ints
from polcli.text.tagger import TAGS, Tag

_NOUNS = (Tag.NOUN, Tag.PROPN, Tag.X)
_MODIFIERS = (Tag.ADJ, Tag.ADV, Tag.NUM)
_NOUN_PHRASE = (Tag.DET, *_MODIFIERS, *_NOUNS)

# The tags that go on with a chunk after each tag. Any other pair has a boundary between.
_CONTINUATIONS: dict[Tag, tuple[Tag, ...]] = {
    Tag.ADP: (*_NOUN_PHRASE, Tag.PRON),  # with | these morons
    Tag.DET: (*_NOUN_PHRASE, Tag.VERB),
    Tag.NUM: _NOUN_PHRASE,
    Tag.ADJ: (Tag.ADJ, Tag.ADV, Tag.CCONJ, *_NOUNS),  # easy task; warm enough; funny or
    Tag.NOUN: (*_NOUNS, Tag.CCONJ),
    Tag.PROPN: (*_NOUNS, Tag.CCONJ),
    Tag.X: _NOUNS,
    Tag.CCONJ: (*_NOUN_PHRASE, Tag.VERB),  # or clever: "and" has ended the clause before this
    Tag.AUX: (Tag.AUX, Tag.ADV, Tag.PART, Tag.VERB),
    Tag.PART: (Tag.AUX, Tag.ADV, Tag.PART, Tag.VERB),
    Tag.VERB: (Tag.ADV, Tag.ADJ, Tag.CCONJ),  # work well; taste good
    Tag.ADV: (Tag.ADV, Tag.ADJ, Tag.VERB, Tag.CCONJ),
}
_CONTINUES = np.array([[after in _CONTINUATIONS.get(before, ()) for after in Tag] for before in Tag])
_OPENS_NOUN_PHRASE = np.isin(np.arange(len(TAGS)), _NOUN_PHRASE)
_IS_CONTENT = np.isin(np.arange(len(TAGS)), (Tag.ADJ, Tag.VERB, *_NOUNS))


def chunk_starts(tags: Ints) -> Bools:
    """For rows of tags, whether a chunk starts at each."""
    starts = np.ones(tags.shape, dtype=bool)
    starts[:, 1:] = ~_CONTINUES[tags[:, :-1], tags[:, 1:]]
    return starts


def reach_of_next_chunk(tags: Ints, is_hit: Bools, is_light: Bools, is_definite: Bools) -> Ints:
    """For rows of tags, how many tokens there are up to the end of the first chunk with a content word.

    A verb without a grade hands on to its object, unless that is definite: "did not provide good service" is blame,
    and so is "do not watch this awful film".
    """
    rows = np.arange(len(tags))
    starts = chunk_starts(tags)
    chunks = np.cumsum(starts, axis=1)
    is_content = (_IS_CONTENT[tags] & ~is_light) | is_hit
    head = is_content.argmax(axis=1)
    reach = (chunks <= chunks[rows, head][:, None]).sum(axis=1)
    following = np.minimum(reach, tags.shape[1] - 1)
    has_object = (
        (tags[rows, head] == Tag.VERB)
        & (is_hit.argmax(axis=1) >= reach)
        & _OPENS_NOUN_PHRASE[tags[rows, following]]
        & ~is_definite[rows, following]
    )
    return np.where(has_object, (chunks <= chunks[rows, following][:, None]).sum(axis=1), reach)
