"""A model as one file: a NumPy .npz archive of plain arrays and a JSON header. docs/formats.md describes it."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from polcli.errors import InputError
from polcli.learn.features import Grams
from polcli.learn.model import Model
from polcli.learn.submodel import Prior, Restraint, Submodel
from polcli.lexicon.stored import DAMAGE, matcher_arrays, read_matcher
from polcli.mining.topics import LazyTopics
from polcli.scorers.compose import rule_named
from polcli.text.shared import SharedText

FORMAT = "polcli-model"
VERSION = 2


def write_model(model: Model, file: BinaryIO) -> None:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "languages": model.languages,
        "text_fields": model.text_fields,
        "mixed_band": model.mixed_band,
        "submodels": list(map(_header_of, model.submodels.values())),
    }
    arrays: dict[str, Any] = {
        f"{lang}.{name}": array for lang, own in model.submodels.items() for name, array in _arrays_of(own).items()
    }
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8), **arrays)


def _header_of(model: Submodel) -> dict[str, Any]:
    prior = model.prior
    return {
        "lang": model.lang,
        "grams": model.grams._asdict(),
        "bias": model.bias,
        "trained_on": model.trained_on,
        "restraint": model.restraint and model.restraint._asdict(),
        "prior": prior
        and {"praise": prior.praise, "blame": prior.blame, "rules": {rule.name: rule.factors for rule in prior.rules}},
        "stems_with_nltk": model.stems_with_nltk,
    }


def _arrays_of(model: Submodel) -> dict[str, Any]:
    arrays: dict[str, Any] = {name: getattr(model, name) for name in ("keys", "idf", "weights", "is_word")}
    arrays["names"] = np.frombuffer(model.names, dtype=np.uint8)
    arrays |= {f"shared.{name}": array for name, array in model.shared._asdict().items()}
    if model.topics:
        arrays["topics"] = np.frombuffer(model.topics.get().as_json(), dtype=np.uint8)
    if model.prior:
        arrays |= matcher_arrays(model.prior.matcher)
    return arrays


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"{path}: no such model file. Make one with --save-model.")
    with path.open("rb") as file:
        return parse_model(file, str(path))


def parse_model(file: BinaryIO, path: str) -> Model:
    try:
        with np.lib.npyio.NpzFile(file) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT:
                raise ValueError(header["format"])
            if header["version"] > VERSION:
                raise InputError(
                    f"{path}: a model of format {header['version']}, newer than this polcli. Upgrade polcli."
                )
            return _assemble(header, archive, path)
    except DAMAGE:
        raise InputError(f"{path}: not a polcli model, or cut off or damaged. Make one with --save-model.") from None


def _assemble(header: dict[str, Any], archive: Any, path: str) -> Model:
    if header["version"] == 1:  # it has one language, whose members have no prefix
        own = _submodel(header | {"restraint": None, "stems_with_nltk": True}, archive, "", path)
        submodels, languages = [own], {own.lang: 1}
    else:
        submodels = [_submodel(each, archive, f"{each['lang']}.", path) for each in header["submodels"]]
        languages = {str(lang): abs(int(count)) for lang, count in dict(header["languages"]).items()}
    band = header["mixed_band"]
    band = band and (float(band[0]), float(band[1]))
    return Model({each.lang: _checked(each) for each in submodels}, languages, band, tuple(header["text_fields"]))


def _submodel(header: dict[str, Any], archive: Any, prefix: str, path: str) -> Submodel:
    prior, restraint, topics = None, header["restraint"], f"{prefix}topics"
    if saved := header["prior"]:
        rules = [rule_named(name, scales) for name, scales in saved["rules"].items()]
        prior = Prior(read_matcher(archive, prefix), float(saved["praise"]), float(saved["blame"]), rules)
    return Submodel(
        lang=header["lang"],
        grams=Grams(**header["grams"]),
        names=archive[f"{prefix}names"].tobytes(),
        **{name: archive[prefix + name] for name in ("keys", "idf", "weights", "is_word")},
        bias=float(header["bias"]),
        prior=prior,
        trained_on=header["trained_on"],
        shared=SharedText(*(archive[f"{prefix}shared.{name}"] for name in SharedText._fields if prefix)),
        restraint=restraint and Restraint(*(float(restraint[name]) for name in Restraint._fields)),
        topics=LazyTopics.of_json(archive[topics].tobytes(), path) if topics in archive else None,
        stems_with_nltk=bool(header["stems_with_nltk"]),
    )


def _checked(model: Submodel) -> Submodel:
    shapes = {array.shape for array in (model.keys, model.idf, model.weights, model.is_word)}
    if shapes != {(len(model.keys),)} or model.keys.dtype != np.uint64 or not np.isfinite(model.weights).all():
        raise ValueError("the arrays don't fit together")
    hashes, lengths = model.shared
    if hashes.dtype != np.uint64 or lengths.dtype != np.int32 or lengths.min(initial=1) < 1:
        raise ValueError("the shared text is no list of runs")
    if model.restraint and not min(model.restraint) > 0:
        raise ValueError("the restraint is not above 0")
    return model
