"""Hand shards to a Dask scheduler, which retries those of a worker that dies."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from distributed import Client, KilledWorker

from polcli.arrays import Ints, offsets
from polcli.cluster import tasks
from polcli.cluster.shards import Labels, find_shards, remove_drafts
from polcli.errors import InputError
from polcli.learn.digest import Digest
from polcli.learn.drift import Usage, Watch
from polcli.learn.model import Model
from polcli.learn.model_file import write_model
from polcli.learn.signals import SignalReader
from polcli.learn.survey import Measures, Surveyor
from polcli.learn.train import Trained, Trainer
from polcli.records.block import Block, Say
from polcli.records.spool import Packed, places_within
from polcli.records.texts import TextSource

_PATIENCE_SECONDS = 15


class Cluster:
    def __init__(self, address: str, patterns: Sequence[str], output: str, text: TextSource, say: Say) -> None:
        self._shards = find_shards(patterns, output)
        self._text, self._say = text, say
        self._bounds: list[tuple[int, int]] = []  # each shard's places in the collection
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"no Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def _run(self, task: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
        futures = [self._client.submit(task, *arguments, pure=False) for arguments in calls]
        for future, (shard, *_) in zip(futures, calls, strict=True):
            try:
                yield future.result()
            except KilledWorker:
                raise InputError(f"{shard.source}: every worker that took it died. Give them more memory.") from None

    def _send(self, model: Model) -> Any:
        """Once, as a task and not scattered data, so that the scheduler can restore it if its holders die."""
        write_model(model, data := BytesIO())
        with warnings.catch_warnings(action="ignore"):  # of a large graph
            return self._client.submit(bytes, data.getvalue(), pure=False)

    def _write(
        self,
        task: Callable[..., tasks.Written],
        calls: Sequence[tuple[Any, ...]],
        see: Callable[[Usage], None] = lambda usage: None,
    ) -> Labels:
        labels, new = Labels(), 0
        for written in self._run(task, calls):
            labels, new = labels + written.labels, new + written.is_new
            for usage in written.usages:
                see(usage)
        remove_drafts(self._shards)
        self._say(f"{new} shards written, {len(calls) - new} already complete")
        return labels

    def predict(self, model: Model, explain: bool, keep_tokens: bool) -> Labels:
        sent, watch = self._send(model), Watch(model)
        calls = [(shard, sent, self._text, explain, keep_tokens) for shard in self._shards]
        labels = self._write(tasks.predict, calls, watch.see)
        watch.look()
        return labels

    def train(self, trainer: Trainer) -> Trained:
        """The workers score every record; only their numbers and the digests of a bounded sample come here."""
        self._surveyor = trainer.surveyor
        whole = SignalReader(self._text, trainer.settings)
        counts = []
        for reader in self._run(tasks.survey, [(shard, self._surveyor) for shard in self._shards]):
            whole.merge(reader)
            counts.append(len(reader))
        self._bounds = list(pairwise(offsets(np.array(counts)).tolist()))
        return trainer.learn(whole.signals(), self)

    def _fetch(self, task: Callable[..., list[Any]], places: Ints, *arguments: Any) -> Iterator[Any]:
        wanted = [places_within(places, first, last - first) - first for first, last in self._bounds]
        calls = [(shard, own, *arguments) for shard, own in zip(self._shards, wanted, strict=True) if len(own)]
        return chain.from_iterable(self._run(task, calls))

    def block(self, places: Ints) -> Block:
        return Packed.join(list(self._fetch(tasks.fetch_records, places, self._text))).block()

    def survey_again(self, surveyor: Surveyor) -> Measures:
        self._surveyor = surveyor
        return Measures.join(list(chain(*self._run(tasks.survey_again, [(shard, surveyor) for shard in self._shards]))))

    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        done = 0
        for digest in self._fetch(tasks.fetch_digests, places, self._surveyor, lang):
            count = len(digest.words.document_starts) - 1
            yield places[done : done + count], digest
            done += count

    def label(self, trained: Trained) -> Labels:
        sent = self._send(trained.own_model)
        parts = zip(self._shards, self._bounds, strict=True)
        return self._write(
            tasks.label, [(shard, trained.scores[slice(*own)], sent, self._surveyor) for shard, own in parts]
        )
