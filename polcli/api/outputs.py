"""Apply the rule for outputs to an argument of the API."""

from pathlib import Path

from polcli.records.outputs import check_output
from polcli.settings import FilePath, Kind, Paths, optional_path, paths_of


def output_path(output: FilePath | None, kind: Kind, force: bool, *inputs: Paths | None) -> Path | None:
    if path := optional_path(output, f"the {kind}'s file"):
        check_output(path, kind, [each for paths in inputs for each in paths_of(paths, "an input")], force)
    return path
