"""The same source with no compiler, and without what Windows lacks."""

import re
import shutil
import sys

import pytest
from shell import ENVIRONMENT, ROOT, run

COMMANDS = """
    pol-label -q in --save-model m
    pol-predict -q --explain --model m in
    pol-tag -q in | pol-score -q --weight --jobs 2
    pol-split -q in
    pol-aspects -q --model m in
    head -8 in | pol-ppr -q --graph g
    cksum m
"""


def test_the_source_gives_the_same_bytes_uncompiled_and_says_once_that_it_is_slow(tmp_path, reviews):
    package = shutil.copytree(ROOT / "polcli", tmp_path / "source" / "polcli", ignore=shutil.ignore_patterns("*.so"))
    shutil.copytree(ROOT / "lexicons", package / "lexicons")
    (tmp_path / "g").write_text("# pol-graph version 1 language en\ngood\tsturdy\t2\n")
    run("cat > in", [*reviews[:70], "<b>Sooo</b> gooood 😍👍🏽 didn 't #NeverAgain, see a.com/x :-) café"], tmp_path)
    compiled = run(f"set -e; {COMMANDS}", cwd=tmp_path)
    if "uncompiled" in compiled.err:
        pytest.skip("there was no C compiler, so there is nothing to compare with")
    source = ENVIRONMENT | {"PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    plain = run(f"set -e; {COMMANDS}", cwd=tmp_path, env=source)
    assert (compiled.status, compiled.err, plain.status) == (0, "", 0)
    assert plain.out == compiled.out
    notices = plain.err.splitlines()
    assert sorted(line.split(":")[0][4:] for line in notices) == [
        "aspects",
        "label",
        "ppr",
        "predict",
        "score",
        "split",
        "tag",
    ]
    assert all("slower" in line and "C compiler" in line for line in notices)


def test_no_compiled_module_has_an_except_that_cython_misreads():
    """It takes `except A, B:` for Python 2's `except A as B:`."""
    sources = {str(path): path.read_text() for path in (ROOT / "polcli").rglob("*.py")}
    compiled = {name: text for name, text in sources.items() if text.startswith("# cython:")}
    assert compiled and not [name for name, text in compiled.items() if re.search(r"(?m)^ *except [\w.]+,", text)]


LIKE_WINDOWS = """
import _signal, importlib, os, pkgutil, sys
import numpy, scipy.optimize, sklearn.svm, typer

del _signal.SIGHUP, _signal.SIGPIPE, os.fork, os.fchmod, sys.modules["signal"]
sys.modules.update(dict.fromkeys(["fcntl", "pwd", "grp", "resource", "termios"]))

import polcli
for module in pkgutil.walk_packages(polcli.__path__, "polcli."):
    if not any(extra in module.name for extra in (".teacher.", ".cluster.")):
        importlib.import_module(module.name)
sys.argv = ["pol-label", "--jobs", "2", "--force", "--save-model", "m", "in"]
polcli.cli.label.command()
"""


def test_nothing_needs_what_windows_lacks(tmp_path, reviews, trained):
    run("cat > in; echo old > m", reviews, tmp_path)
    assert run(f"'{sys.executable}' -", LIKE_WINDOWS.encode(), tmp_path).records == trained[0]
    assert (tmp_path / "m").read_bytes() == trained[1].read_bytes()
