"""Choose the texts that a teacher reads when it can't read them all."""

import numpy as np

from polcli.arrays import Floats, Hashes, Ints


def least_sure(confidence: Floats, texts: Hashes, budget: int) -> Ints:
    """The places of up to `budget` distinct texts. `confidence` is signed, and NaN where there is nothing to read."""
    # Ties go by hash, not by place, since files are often sorted by rating or date.
    order = np.lexsort((texts, np.abs(confidence)))
    order = order[~np.isnan(confidence[order])]
    firsts = np.sort(np.unique(texts[order], return_index=True)[1])
    return np.sort(order[firsts[:budget]])
