"""What pol-predict and pol-label share for a run on a cluster."""

from pathlib import Path
from typing import TYPE_CHECKING

from polcli.cli.job import Job
from polcli.errors import UsageError

if TYPE_CHECKING:
    from polcli.cluster.driver import Cluster


def connect(
    job: Job, address: str | None, shards: list[str] | None, output: str | None, skip_bad: Path | None
) -> "Cluster":
    if not address:
        raise UsageError("--output is the folder for a run with --cluster. To write one file, use > FILE.")
    if not (shards and output):
        raise UsageError("a run on a cluster needs all of --cluster ADDRESS, input shards and --output FOLDER.")
    if skip_bad:
        raise UsageError("--skip-bad doesn't work with --cluster. Pass the shards through pol-import --skip-bad first.")
    try:
        from polcli.cluster.driver import Cluster
    except ImportError:
        raise UsageError('--cluster needs Dask. Install it from the checkout with: pip install ".[cluster]"') from None
    return Cluster(address, shards, output, job.source, job.say)
