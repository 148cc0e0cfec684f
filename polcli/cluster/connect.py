"""Check a call for a cluster, and connect to it. Importing this needs no Dask."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from polcli.errors import UsageError
from polcli.records.block import Say
from polcli.text.intake import Intake

if TYPE_CHECKING:
    from polcli.cluster.driver import Cluster


def connect(
    address: str | None,
    shards: Sequence[str],
    output: str | None,
    intake: Intake,
    text_fields: Sequence[str] | None,
    say: Say,
    force: bool,
) -> Cluster:
    """`intake` and `text_fields` say how the shards are to be read."""
    if not address:
        raise UsageError("--output is the folder for a run with --cluster. To write one file, use > FILE.")
    if not (shards and output):
        raise UsageError("a run on a cluster needs all of --cluster ADDRESS, input shards and --output FOLDER.")
    if intake.skip_bad:
        raise UsageError("--skip-bad doesn't work with --cluster. Pass the shards through pol-import --skip-bad first.")
    try:
        from polcli.cluster.driver import Cluster
        from polcli.cluster.shards import find_shards
    except ImportError:
        raise UsageError('--cluster needs Dask. Install it from the checkout with: pip install ".[cluster]"') from None
    return Cluster(address, find_shards(shards, output, tuple(text_fields or ()), force), intake.source, say)
