"""Fetch a classifier and its tokeniser: weights from safetensors only, and none of the model's own code."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from polcli.errors import UsageError


@contextmanager
def silenced() -> Iterator[None]:
    """The libraries' advice is not for our users."""
    transformers.logging.disable_progress_bar()
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


@contextmanager
def or_usage_error(fault: str, remedy: str) -> Iterator[None]:
    """The libraries fail with errors of every kind, many lines long."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        first: BaseException = error
        while first.__cause__:  # transformers wraps every fault of a download in the same words
            first = first.__cause__
        cause = str(first).strip().partition("\n")[0].partition(". ")[0].rstrip(".")[:200]
        raise UsageError(f"{fault} ({cause or type(first).__name__}). {remedy}") from None


def find_device(name: str | None) -> torch.device:
    with or_usage_error(f"--device {name}: can't be used", "Give --device cpu."):
        device = torch.device(name or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        torch.zeros(1, device=device).item()
    return device


def load_config(name: str) -> Any:
    with or_usage_error(
        f"{name}: can't get this model", "Check the name and the network, or give --teacher a saved model's folder."
    ):
        return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_tokenizer(name: str) -> Any:
    remedy = "Save its tokeniser with it, or name another --teacher."
    with or_usage_error(f"{name}: can't load its tokeniser", remedy):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # With no files to read, transformers makes up a tokeniser that knows no words.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UsageError(f"{name}: has no tokeniser. {remedy}")
    return tokenizer


def load_classifier(name: str, config: Any, device: torch.device) -> Any:
    # Or transformers asks the hub to convert a model that has no safetensors, and waits for it.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    config.transformers_weights = None  # it can name a pickle
    with or_usage_error(
        f"{name}: can't load its weights", "Check the network, or give --teacher a sequence classifier in safetensors."
    ):
        model, found = transformers.AutoModelForSequenceClassification.from_pretrained(
            name,
            config=config,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
        )
        model.to(device)
    # Missing weights are filled in at random.
    if missing := found["missing_keys"]:
        raise UsageError(f"{name}: is no trained classifier, as it lacks {min(missing)}. Name another --teacher.")
    return model
