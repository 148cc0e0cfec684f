"""Check that an installed polcli is compiled throughout, and works."""

import importlib.machinery
import sys
from pathlib import Path

import polcli

for source in Path(polcli.__file__).parent.rglob("*.py"):
    built = (source.with_suffix(suffix) for suffix in importlib.machinery.EXTENSION_SUFFIXES)
    if source.read_bytes().startswith(b"# cython:") and not any(path.exists() for path in built):
        sys.exit(f"{source} is not compiled")
labels = [record["pol_label"] for record in polcli.label(["A superb kettle.", "It is not good."]).records]
sys.exit(None if labels == ["positive", "negative"] else f"wrong labels: {labels}")
