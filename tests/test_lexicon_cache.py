import shutil
import sys

from shell import REVIEWS, ROOT, run


def test_the_cache_changes_no_byte_whether_cold_warm_damaged_or_unwritable(tmp_path):
    def results(cache):
        done = run(f"XDG_CACHE_HOME={cache} pol-label -q '{REVIEWS}' --save-model model", cwd=tmp_path)
        assert (done.status, done.err) == (0, "")
        return done.out, (tmp_path / "model").read_bytes()

    cold = results("$PWD")
    [file] = (tmp_path / "polcli").iterdir()
    written, whole = file.stat().st_mtime_ns, file.read_bytes()
    assert results("$PWD") == cold
    assert file.stat().st_mtime_ns == written
    file.write_bytes(whole[:500_000] + b"????" + whole[500_004:])
    assert results("$PWD") == cold
    assert file.read_bytes() == whole
    assert results("/dev/null") == cold


def test_an_edit_of_a_shipped_lexicon_takes_effect_at_once(tmp_path):
    shutil.copytree(ROOT / "polcli", tmp_path / "polcli")
    folder = shutil.copytree(ROOT / "lexicons", tmp_path / "polcli" / "lexicons") / "nl"
    script = "import polcli; print(polcli.score(['zorpig'], lang='nl')[0]['pol_label'])"
    for grade, label in [("+3", b"positive\n"), ("-3", b"negative\n")]:
        (folder / "more.tsv").write_text(f"zorpig\t{grade}\n")
        assert run(f'XDG_CACHE_HOME=$PWD/cache {sys.executable} -c "{script}"', cwd=tmp_path).out == label
