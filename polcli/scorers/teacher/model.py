"""A pretrained classifier that turns texts into log odds."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from polcli.arrays import Floats, owners, totals
from polcli.errors import UsageError
from polcli.scorers.teacher.classes import class_signs, log_odds_of
from polcli.settings import DEFAULT_TEACHER
from polcli.text.markup import one_line

try:
    import torch

    from polcli.scorers.teacher import int8, loading
except ImportError as error:
    raise UsageError(
        f"a teacher needs the extra 'teacher' ({error}). In polcli's folder, run: pip install \".[teacher]\""
    ) from None

_MOST_TOKENS = 512
_MOST_CHARACTERS = 20_000  # from each end, so that one huge record can't hold up the run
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
        with loading.silenced():
            windows = [self._windows(text) for text in texts]
            values = self._read_all([window for of_text in windows for window in of_text])
        counts = np.array([len(of_text) for of_text in windows], dtype=np.intp)
        return totals(owners(counts), values, len(texts)) / np.where(counts, counts, np.nan)

    def _read_all(self, tokens: list[list[int]]) -> Floats:
        result = np.zeros(len(tokens))
        threads = torch.get_num_threads()
        # A batch to each core scales better than all cores on one batch.
        pool = ThreadPoolExecutor(threads if self._is_on_cpu else 1, initializer=torch.set_num_threads, initargs=(1,))
        try:
            batches = list(self._batches(tokens))
            scores = pool.map(self._read, ([tokens[place] for place in places] for places in batches))
            for places, values in zip(batches, scores, strict=True):
                result[places] = values
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)
        return result

    def _windows(self, text: str) -> list[list[int]]:
        """The fewest equal parts that fit the model, each between its special tokens."""
        text = one_line(text).encode(errors="ignore").decode()  # half an emoji is dropped
        if len(text) > 2 * _MOST_CHARACTERS:
            text = f"{text[:_MOST_CHARACTERS]} {text[-_MOST_CHARACTERS:]}"
        encoded = self._tokenizer(text, split_special_tokens=True, return_special_tokens_mask=True)
        tokens, is_added = encoded["input_ids"], encoded["special_tokens_mask"]
        if self._no_words.issuperset(tokens):
            return []
        start, end = is_added.index(0), len(tokens) - is_added[::-1].index(0)
        parts = np.array_split(tokens[start:end], math.ceil((end - start) / (self._limit - sum(is_added))))
        return [tokens[:start] + part.tolist() + tokens[end:] for part in parts]

    def _width(self, tokens: list[int]) -> int:
        """Set by the window alone, so that its arithmetic is the same in any batch."""
        return len(tokens) if self._pad is None else min(len(tokens) + -len(tokens) % _PAD_TO_MULTIPLE, self._limit)

    def _batches(self, tokens: list[list[int]]) -> Iterator[list[int]]:
        """The places of windows of one width."""
        by_width = defaultdict(list)
        for place, row in enumerate(tokens):
            by_width[self._width(row)].append(place)
        for width, places in by_width.items():
            room = _CPU_BATCH_TOKENS if self._is_on_cpu else _GPU_BATCH_TOKENS
            size = 1 if self._pad is None else room // width
            for first in range(0, len(places), size):
                yield places[first : first + size]

    def _read(self, rows: list[list[int]]) -> Floats:
        width = self._width(rows[0])
        tokens = torch.tensor([row + [self._pad or 0] * (width - len(row)) for row in rows], device=self._device)
        mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows], device=self._device)
        with loading.or_usage_error(f"{self.name}: failed on {self._device}", "Try another --device or --teacher."):
            with torch.inference_mode():
                logits = self._model(input_ids=tokens, attention_mask=mask).logits
            return log_odds_of(logits.cpu().numpy(), self._signs)
