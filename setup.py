"""Compile each module that starts with "# cython:". Where that fails, the same source runs uncompiled."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Cython's own support code, built once instead of into each module.
SHARED = "polcli._cython"
OPTIMISE = [] if "-O0" in os.environ.get("CFLAGS", "") else ["-O3"]
# Fused multiply-adds round differently from Python, and the results must be the same.
FLAGS = [] if sys.platform == "win32" else [*OPTIMISE, "-g0", "-ffp-contract=off", "-Wno-array-bounds"]
DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "initializedcheck": False,
    "auto_pickle": False,
    "binding": False,
}

sources = [path for path in sorted(Path("polcli").rglob("*.py")) if path.read_bytes().startswith(b"# cython:")]
modules = {".".join(path.with_suffix("").parts): path.as_posix() for path in sources}
extensions = cythonize(
    [Extension(name, [source], extra_compile_args=FLAGS) for name, source in modules.items()]
    + [Extension(SHARED, ["polcli/_cython.c"], extra_compile_args=FLAGS)],
    build_dir="build",
    compiler_directives=DIRECTIVES,
    shared_utility_qualified_name=SHARED,
    quiet=True,
)
for extension in extensions:
    extension.optional = True

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
