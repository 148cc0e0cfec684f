"""Run the examples of a Markdown page, and fill in their output. Usage: python -m tools.doc_examples PAGE...

A `console` block holds commands after "$ ", each followed by what it prints. The blocks of a page run in order, in one
scratch folder that has `examples/`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_BLOCK = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*[|\\]\n)*.*)\n", re.MULTILINE)


def with_real_output(page: str) -> str:
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as folder:
        (Path(folder) / "examples").symlink_to(Path(__file__).parents[1] / "examples")

        def run(command: str) -> str:
            shell = ["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"]
            done = subprocess.run(shell, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=False)
            if done.returncode:
                raise RuntimeError(f"{command} failed: {done.stdout}")
            return f"$ {command}\n{done.stdout}"

        return _BLOCK.sub(lambda block: "".join(map(run, _COMMAND.findall(block[0]))), page)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(with_real_output(path.read_text()))
