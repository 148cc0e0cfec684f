"""Label shards on a cluster: the steps of a local run, each as a task for every shard."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np

from polcli.arrays import Ints, offsets
from polcli.cluster import tasks
from polcli.cluster.scheduler import Scheduler
from polcli.cluster.shards import Labels, Shard, remove_drafts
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
from polcli.text.language_counts import language_notes


class Cluster:
    def __init__(self, address: str, shards: list[Shard], text: TextSource, say: Say) -> None:
        self._shards, self._text, self._say = shards, text, say
        self._bounds: list[tuple[int, int]] = []  # each shard's places in the collection
        self._scheduler = Scheduler(address)
        self._run = self._scheduler.run

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._scheduler.close()

    def _send(self, model: Model) -> Any:
        write_model(model, data := BytesIO())
        return self._scheduler.send(data.getvalue())

    def _write(
        self,
        task: Callable[..., tasks.Written],
        calls: Sequence[tuple[Any, ...]],
        see: Callable[[list[Usage]], None] = lambda usages: None,
    ) -> Labels:
        labels, languages, new = Labels(), Counter[str](), 0
        for written in self._run(task, calls):
            labels, languages, new = labels + written.labels, languages + written.languages, new + written.is_new
            see(written.usages)
        remove_drafts(self._shards)
        for note in language_notes(languages):
            self._say(note)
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
        self._surveyor, self._own_surveyors = trainer.surveyor, dict[str, Surveyor]()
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

    def survey_again(self, surveyor: Surveyor, places: Ints, lang: str) -> Measures:
        self._own_surveyors[lang] = surveyor
        return Measures.join(list(self._fetch(tasks.survey_again, places, surveyor)))

    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        done = 0
        for digest in self._fetch(tasks.fetch_digests, places, self._own_surveyors.get(lang, self._surveyor), lang):
            count = len(digest.words.document_starts) - 1
            yield places[done : done + count], digest
            done += count

    def label(self, trained: Trained) -> Labels:
        sent = self._send(trained.own_model)
        parts = zip(self._shards, self._bounds, strict=True)
        return self._write(
            tasks.label, [(shard, trained.scores[slice(*own)], sent, self._text) for shard, own in parts]
        )
