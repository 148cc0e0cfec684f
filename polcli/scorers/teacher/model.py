"""A pretrained classifier that turns texts into log odds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from polcli.arrays import Floats
from polcli.errors import UsageError
from polcli.scorers.teacher import DEFAULT_TEACHER
from polcli.scorers.teacher.classes import class_signs, log_odds_of
from polcli.text.spelling import strip_markup

try:
    import torch

    from polcli.scorers.teacher import int8, loading
except ImportError as error:
    raise UsageError(
        f"a teacher needs the extra 'teacher' ({error}). In polcli's folder, run: pip install \".[teacher]\""
    ) from None

_MOST_TOKENS = 512
_SHARE_FROM_START = 0.25  # the verdict tends to come last
_MOST_CHARACTERS = 40 * _MOST_TOKENS
_PAD_TO_MULTIPLE = 8
_CPU_BATCH_TOKENS = 512  # more would not fit a core's cache
_GPU_BATCH_TOKENS = 16384


class Teacher:
    """`name` is a model on the Hugging Face hub, or a folder. `labels` gives its classes' polarities, in order."""

    def __init__(
        self, name: str = DEFAULT_TEACHER, device: str | None = None, labels: Sequence[str] | None = None
    ) -> None:
        self.name = name
        with loading.silenced():
            self._device = loading.find_device(device)
            config = loading.load_config(name)
            self._signs = class_signs(name, [str(label) for _, label in sorted(config.id2label.items())], labels)
            self._tokenizer = loading.load_tokenizer(name)
            self._model = loading.load_classifier(name, config, self._device)
            self._is_on_cpu = self._device.type == "cpu"
            if self._is_on_cpu:
                int8.quantise(self._model.base_model)
        positions = getattr(config, "max_position_embeddings", 0)
        self._limit = min(_MOST_TOKENS, self._tokenizer.model_max_length, max(positions, 0) or _MOST_TOKENS)
        self._no_words = set(self._tokenizer.all_special_ids)
        self._pad: int | None = getattr(config, "pad_token_id", None)

    def log_odds(self, texts: Sequence[str]) -> Floats:
        """Above 0 for positive. NaN for a text that is blank, or has no token that the model knows."""
        result = np.full(len(texts), np.nan)
        threads = torch.get_num_threads()
        # A batch to each core scales better than all cores on one batch.
        pool = ThreadPoolExecutor(threads if self._is_on_cpu else 1, initializer=torch.set_num_threads, initargs=(1,))
        try:
            with loading.silenced():
                tokens = [self._tokens(text) for text in texts]
                batches = list(self._batches(tokens))
                scores = pool.map(self._read, ([tokens[place] for place in places] for places in batches))
                for places, values in zip(batches, scores, strict=True):
                    result[places] = values
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)
        return result

    def _tokens(self, text: str) -> list[int]:
        text = " ".join(strip_markup(text).split()).encode(errors="ignore").decode()  # half an emoji is dropped
        if len(text) > 2 * _MOST_CHARACTERS:
            text = f"{text[:_MOST_CHARACTERS]} {text[-_MOST_CHARACTERS:]}"
        tokens: list[int] = self._tokenizer(text, split_special_tokens=True)["input_ids"]
        return start_and_end(tokens, self._limit)

    def _width(self, tokens: list[int]) -> int:
        """Set by the text alone, so that its arithmetic is the same in any batch."""
        return len(tokens) if self._pad is None else min(len(tokens) + -len(tokens) % _PAD_TO_MULTIPLE, self._limit)

    def _batches(self, tokens: list[list[int]]) -> Iterator[list[int]]:
        """The places of texts of one width."""
        by_width = defaultdict(list)
        for place, row in enumerate(tokens):
            if not self._no_words.issuperset(row):
                by_width[self._width(row)].append(place)
        for width, places in by_width.items():
            room = _CPU_BATCH_TOKENS if self._is_on_cpu else _GPU_BATCH_TOKENS
            size = 1 if self._pad is None else room // width
            for first in range(0, len(places), size):
                yield places[first : first + size]

    def _read(self, rows: list[list[int]]) -> Floats:
        width = self._width(rows[0])
        tokens = torch.tensor([row + [self._pad] * (width - len(row)) for row in rows], device=self._device)
        mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows], device=self._device)
        with loading.or_usage_error(f"{self.name}: failed on {self._device}", "Try another --device or --teacher."):
            with torch.inference_mode():
                logits = self._model(input_ids=tokens, attention_mask=mask).logits
            return log_odds_of(logits.cpu().numpy(), self._signs)


def start_and_end(tokens: list[int], limit: int) -> list[int]:
    """Cutting out the middle also keeps the special tokens at both ends."""
    start = int(limit * _SHARE_FROM_START)
    return tokens if len(tokens) <= limit else tokens[:start] + tokens[start - limit :]
