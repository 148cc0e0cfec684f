"""An output replaces only a file of its own kind that polcli wrote, and never an input."""

import os

import openpyxl
import pytest
from shell import jsonl, run

import polcli

OUTPUTS = {
    "model": "pol-label in --save-model {}",
    "report.html": "pol-report in -o {}",
    "report.json": "pol-report in -o {}",
    "export.csv": "pol-export in -o {}",
    "export.xlsx": "pol-export in -o {}",
    "export.parquet": "pol-export in -o {}",
    "phrases.tsv": "pol-explain in --words {}",
    "induced.tsv": "pol-ppr in --words {}",
    "bad": """echo '{{"text": "cut' | pol-score in - --skip-bad {}""",
}
THEIRS = [
    b'[{"text": "good"}]',
    b'[\n {\n  "text": "good"\n }\n]\n',
    b"id,text\n1,good\n",
    b"Good.\n",
    b'{"a": {"b": "c"}}\n',
]


@pytest.fixture
def folder(tmp_path, trained):
    (tmp_path / "in").write_bytes(jsonl(trained[0]))
    return tmp_path


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_users_file_needs_force_and_our_own_does_not(folder, name):
    command = OUTPUTS[name].format(name)
    for data in THEIRS if name == "bad" else THEIRS[:1]:
        (folder / name).write_bytes(data)
        run(command, cwd=folder).assert_fails(2, "--force")
        assert (folder / name).read_bytes() == data
    (folder / name).unlink()
    # A copy has no extended attributes, so it must be known by its content.
    assert run(f"{command} && cp {name} copy && mv copy {name} && {command}", cwd=folder).status == 0


def test_force_replaces_anything_but_an_input(folder):
    assert run("echo mine > m && pol-label in --save-model m --force", cwd=folder).status == 0
    run("pol-report in -o m", cwd=folder).assert_fails(2, "no report")
    run("pol-label in --save-model in --force", cwd=folder).assert_fails(2, "also an input")


@pytest.mark.parametrize(
    "script",
    [
        "ln in same && pol-label in --force --save-model same",
        "ln -s in same && pol-export same --force -o ./in",
        "pol-report --force -o in < in",
        "pol-score in >> in",
        "pol-score < in >> in",
        "echo good | pol-label --add-lexicon in --force --save-model in",
        "echo good | pol-label --ratio in --force --skip-bad in",
        "echo good | pol-predict --model in --force --skip-bad in",
        "mkdir words && ln in words/a.tsv && echo good | pol-label --lexicon words --force --save-model in",
    ],
)
def test_an_input_is_safe_by_any_path(folder, script):
    before = (folder / "in").read_bytes()
    run(script, cwd=folder).assert_fails(2, "also an input")
    assert (folder / "in").read_bytes() == before


@pytest.mark.parametrize("flags", ["--save-model m --skip-bad m", "--save-model m > m"])
def test_two_outputs_are_two_files(folder, flags):
    run(f"pol-label in {flags}", cwd=folder).assert_fails(2, "two files")


def test_a_sample_that_was_filled_in_is_the_users(folder):
    command = "pol-audit -q in | pol-export -o {}"
    run(f"{command.format('s.csv')} && {command.format('s.xlsx')}", cwd=folder)
    book = openpyxl.load_workbook(folder / "s.xlsx")
    book.properties.lastModifiedBy = "A. User"
    book.save(folder / "s.xlsx")
    run("sed -i '2s/,\\r/,positive\\r/' s.csv", cwd=folder)
    for name in ("s.csv", "s.xlsx"):
        assert "--force" in run(command.format(name), cwd=folder).err


def test_the_api_keeps_the_rule(folder, trained):
    model, path = polcli.load_model(trained[1]), folder / "in"
    calls = [
        lambda: polcli.save_model(model, path),
        lambda: polcli.export(trained[0], path),
        lambda: polcli.report(trained[0], output=path),
        lambda: polcli.explain(model, words=path),
        lambda: polcli.ppr(["good"], words=path),
        lambda: polcli.graph(["good"], output=path),
        lambda: polcli.import_reviews(trained[1], skip_bad=path),
    ]
    for call in calls:
        with pytest.raises(polcli.UsageError, match="would be lost"):
            call()
    polcli.save_model(model, path, force=True)
    polcli.save_model(model, os.devnull)
    assert polcli.load_model(path)["en"].bias == model["en"].bias


@pytest.mark.parametrize("edit", ["sed -i '1s/\\r/,mine\\r/' out.csv", "echo note >> out.csv"])
def test_an_export_that_was_edited_is_the_users(folder, edit):
    run(f"pol-export -q in -o out.csv && {edit} && pol-export in -o out.csv", cwd=folder).assert_fails(2, "--force")
