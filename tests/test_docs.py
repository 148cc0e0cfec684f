"""The manual says what the commands do."""

import re
import shutil
import sys
from itertools import pairwise

import pytest
from shell import BIN, REVIEWS, ROOT, run

from polcli.lexicon.entries import ROLE_NAMES
from polcli.scorers.compose import RULES

sys.path.append(str(ROOT))
from tools.doc_examples import with_real_output
from tools.make_man import pages

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")


NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def close_to(shown):
    """Counts are exact. The last digits of a fraction may differ from one processor to another."""
    decimals = len(shown.partition(".")[2])
    return pytest.approx(float(shown), rel=0, abs=1.5 * 10 ** -min(decimals, 3) if decimals else 0)


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in p.read_text()], ids=lambda page: page.name)
def test_the_shell_examples_print_what_the_page_shows(page):
    text = page.read_text()
    if "| jq " in "".join(re.findall(r"^\$ .*", text, re.MULTILINE)) and not shutil.which("jq"):
        pytest.skip("needs jq")
    real, remedy = with_real_output(text), f"python -m tools.doc_examples {page}"
    assert NUMBER.sub("0", real) == NUMBER.sub("0", text), remedy
    assert list(map(float, NUMBER.findall(real))) == list(map(close_to, NUMBER.findall(text))), remedy


def test_the_python_examples_run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL))
    result = run(f"'{sys.executable}' -", code.encode(), tmp_path)
    assert (result.status, result.err) == (0, "")
    assert result.out.decode().splitlines() == re.findall(r"^print\(.*  # (.*)", code, re.MULTILINE)


def test_the_man_pages_are_current():
    assert {path.stem: path.read_text() for path in (ROOT / "man").glob("*.1")} == pages(), "make man"


@pytest.mark.parametrize("page", sorted((ROOT / "man").glob("*.1")), ids=lambda page: page.stem)
def test_a_man_page_and_help_name_the_same_flags(page):
    shown = run(f"COLUMNS=1000 '{BIN / page.stem}' --help").out.decode()
    assert set(FLAG.findall(re.sub(r"-\n +", "-", shown))) == set(FLAG.findall(page.read_text().replace("\\-", "-")))
    assert not re.search(r"<(list|str|Path)", shown)
    assert page.stem in (ROOT / "man" / "polcli.7").read_text().replace("\\-", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_table_follows_a_sentence(page):
    blocks = page.read_text().split("\n\n")
    bare = [
        table for before, table in pairwise(blocks) if table[0] == "|" and before.startswith(("#", "|", "```", "    "))
    ]
    assert [table.partition("\n")[0] for table in bare] == []


def test_the_lexicon_page_lists_every_role_and_rule():
    page = (ROOT / "docs" / "lexicons.md").read_text()
    assert [name for name in [*ROLE_NAMES, *(rule.name for rule in RULES)] if f"`{name}`" not in page] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {(page, target) for page in PAGES for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())}
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
    assert set(PAGES[1:]) <= {ROOT / target for page, target in links if page == PAGES[0]}


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_the_recipe_for_gnu_parallel(trained, tmp_path):
    (recipe,) = re.findall(r"^    (parallel .*)", (ROOT / "docs" / "recipes.md").read_text(), re.MULTILINE)
    shutil.copy(trained[1], tmp_path / "shop.model")
    shutil.copy(REVIEWS, tmp_path)
    assert (
        run(recipe, cwd=tmp_path).records == run("pol-predict --model shop.model reviews.jsonl", cwd=tmp_path).records
    )
