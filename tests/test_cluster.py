"""Against a real Dask scheduler and workers on loopback."""

import bz2
import gzip
import json
import subprocess
import sys
import time
from urllib.parse import urlsplit

import fsspec
import pytest
from shell import ENVIRONMENT, REVIEWS, read_jsonl, run

import polcli
from polcli.cluster.shards import find_shards, shown_url

distributed = pytest.importorskip("distributed")
WORKER = "worker --nthreads 1 --no-nanny"
NO_POLCLI = "sys.modules['polcli'] = None"


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    raise TimeoutError


@pytest.fixture
def start(tmp_path):
    """Starts a Dask process, whose Python first runs `setup`."""
    processes = []

    def start(arguments, setup="pass"):
        code = f"import sys; {setup}; from dask.__main__ import main; main()"
        flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file"]
        command = [sys.executable, "-c", code, *arguments.split(), *flags, tmp_path / "scheduler.json"]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd="/"))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def address_in(folder, workers):
    card = folder / "scheduler.json"
    wait_for(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    with distributed.Client(address) as client:
        wait_for(lambda: len(client.nthreads()) == workers)
    return address


@pytest.fixture
def cluster(tmp_path, start):
    """The scheduler's address, and the two workers."""
    start("scheduler --port 0")
    workers = [start(WORKER) for _ in range(2)]
    return address_in(tmp_path, 2), workers


def joined(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("[!.]*")))


def test_a_killed_worker_changes_nothing_and_a_rerun_does_only_what_is_stale(tmp_path, cluster, trained):
    address, workers = cluster
    for number in range(6):
        (tmp_path / f"part{number}.jsonl").write_bytes(REVIEWS.read_bytes() * (60 + number))
    command = f"pol-predict --model {trained[1]} part*.jsonl"
    sharded = f"{command} --cluster {address} --output out"
    with subprocess.Popen(sharded, shell=True, cwd=tmp_path, env=ENVIRONMENT) as process:
        wait_for(lambda: len(list(tmp_path.glob("out/.*.tmp"))) == 2)
        workers[0].kill()
    assert process.returncode == 0
    assert joined(tmp_path / "out") == run(command, cwd=tmp_path).out
    assert list(tmp_path.glob("out/.*.tmp")) == []

    (tmp_path / "part1.jsonl").write_text('{"text": "good"}\n')
    (tmp_path / "out" / "part2.jsonl").write_text("cut")
    assert "2 shards written, 4 already complete" in run(sharded, cwd=tmp_path).err
    assert joined(tmp_path / "out") == run(command, cwd=tmp_path).out
    run(f"head -100 '{REVIEWS}' | pol-label --save-model other", cwd=tmp_path)
    assert "6 shards written" in run(sharded.replace(str(trained[1]), "other"), cwd=tmp_path).err


def test_label_gives_the_bytes_and_the_model_of_a_local_run(tmp_path, cluster, trained):
    run(f"split -l 150 '{REVIEWS}' part && gzip partab && touch partaz", cwd=tmp_path)
    sharded = f"pol-label 'file://{tmp_path}/part*' --cluster {cluster[0]} --output out --save-model m"
    assert "400 records" in run(sharded, cwd=tmp_path).err
    assert joined(tmp_path / "out") == run(f"pol-label '{REVIEWS}'").out
    assert (tmp_path / "m").read_bytes() == trained[1].read_bytes()
    learned = polcli.label_shards(tmp_path / "part*", cluster=cluster[0], output=tmp_path / "api")
    assert joined(tmp_path / "api") == joined(tmp_path / "out")
    predicted = polcli.predict_shards(learned.model, [tmp_path / "partaa"], cluster=cluster[0], output=tmp_path / "new")
    assert joined(tmp_path / "new") == run("pol-predict --model m partaa", cwd=tmp_path).out
    assert (sum(learned.counts.values()), sum(predicted.counts.values())) == (400, 150)
    (tmp_path / "partac").write_text("{broken\n")
    run(sharded, cwd=tmp_path).assert_fails(1, "partac:1", "broken JSON")


def test_labels_and_a_footer_are_handled_as_in_a_local_run(tmp_path, cluster, reviews):
    records = [
        {"text": record["text"] + " Thanks for your great feedback!", "fix": None if number % 3 else record["gold"]}
        for number, record in enumerate(reviews)
    ]
    local = run("tee all | pol-label --labels fix --save-model local", records, tmp_path)
    run(
        f"split -l 150 all part; pol-label part* --labels fix --cluster {cluster[0]} --output out --save-model m",
        cwd=tmp_path,
    )
    assert joined(tmp_path / "out") == local.out
    assert (tmp_path / "m").read_bytes() == (tmp_path / "local").read_bytes()


def test_bad_calls(tmp_path, trained):
    run("touch a.jsonl; mkdir b; touch b/a.jsonl", cwd=tmp_path)
    command = f"pol-predict --model {trained[1]} --cluster tcp://127.0.0.1:1 a.jsonl"
    run(command, cwd=tmp_path).assert_fails(2, "--output")
    run(f"{command} --output .", cwd=tmp_path).assert_fails(2, "would be lost")
    run(f"{command} b/a.jsonl --output out", cwd=tmp_path).assert_fails(2, "different names")
    run(f"ln -s . same; {command} --output same", cwd=tmp_path).assert_fails(2, "also an input")
    run(f"{command} --output b", cwd=tmp_path).assert_fails(2, "--force")


def predict(trained, address, folder, shards=f"'{REVIEWS}'"):
    return run(f"pol-predict -q --model {trained[1]} --cluster {address} --output out {shards}", cwd=folder)


@pytest.mark.parametrize(
    ("scheduler", "worker", "words"),
    [
        (NO_POLCLI, None, ["scheduler", "no polcli"]),
        ("pass", NO_POLCLI, ["worker", "no polcli"]),
        ("pass", "import polcli; polcli.__version__ = '0.0.1'", ["worker", "0.0.1"]),
    ],
)
def test_a_cluster_that_cannot_do_the_work_gets_one_line(tmp_path, start, trained, scheduler, worker, words):
    start("scheduler --port 0", scheduler)
    if worker:
        start(WORKER, worker)
    predict(trained, address_in(tmp_path, bool(worker)), tmp_path).assert_fails(1, *words)


def test_no_workers_is_no_silent_wait(tmp_path, start, monkeypatch):
    start("scheduler --port 0")
    monkeypatch.setattr("polcli.cluster.scheduler._PATIENCE_SECONDS", 2)
    with pytest.raises(polcli.InputError, match="no worker"):
        polcli.label_shards(REVIEWS, cluster=address_in(tmp_path, 0), output=tmp_path / "out")


def test_a_scheduler_that_dies_gets_one_line(tmp_path, start, trained):
    scheduler, _ = start("scheduler --port 0"), start(WORKER)
    (tmp_path / "big").write_bytes(REVIEWS.read_bytes() * 500)
    address = address_in(tmp_path, 1)
    killer = f"(until ls out/.*.tmp; do sleep 0.02; done; kill -9 {scheduler.pid}) >/dev/null 2>&1 &"
    result = run(f"{killer} pol-predict --model {trained[1]} --cluster {address} --output out big", cwd=tmp_path)
    result.assert_fails(1, "lost the scheduler")


def test_globs_names_and_a_passing_read_error(tmp_path, start, trained):
    flaky = "import os, fsspec; real, tries = fsspec.open, []; fsspec.open = lambda *a, **k: "
    flaky += "real(*a, **k) if tries.append(1) or len(tries) > 1 else os.close(-1)"
    start("scheduler --port 0"), start(WORKER, flaky)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl.bz2").write_bytes(bz2.compress(REVIEWS.read_bytes()))
    run("echo junk | tee in/.hidden in/.a.jsonl.done in/_SUCCESS", cwd=tmp_path)
    assert predict(trained, address_in(tmp_path, 1), tmp_path, "'in/*'").status == 0
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["a.jsonl"]
    assert joined(tmp_path / "out") == run(f"pol-predict --model {trained[1]} '{REVIEWS}'").out


def test_a_url_keeps_its_host_and_hides_its_password():
    class Hosted(fsspec.AbstractFileSystem):
        """As with SFTP, its paths leave the host out."""

        protocol = "hosted"

        @classmethod
        def _strip_protocol(cls, path):
            return urlsplit(path).path

        def ls(self, path, detail=True, **options):
            return [{"name": "/in/a.jsonl", "type": "file", "size": 0}] * (path.rstrip("/") == "/in")

    fsspec.register_implementation("hosted", Hosted, clobber=True)
    (shard,) = find_shards(["hosted://me:secret@box:22/in/*"], "hosted://box/out", (), force=False)
    assert (shard.source, shard.folder) == ("hosted://me:secret@box:22/in/a.jsonl", "hosted://box/out")
    assert shown_url(shard.source) == "hosted://me@box:22/in/a.jsonl"


def test_object_storage(tmp_path, start, trained, monkeypatch):
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    settings = {"ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}", "EC2_METADATA_DISABLED": "true"}
    for name, value in (settings | {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
        monkeypatch.setitem(ENVIRONMENT, f"AWS_{name}", value)
    try:
        start("scheduler --port 0"), start(WORKER)
        store = fsspec.filesystem("s3", use_listings_cache=False)
        store.mkdir("shop")
        store.pipe_file("shop/in/a.jsonl.gz", gzip.compress(REVIEWS.read_bytes()))
        command = f"pol-label 's3://shop/in/*' --cluster {address_in(tmp_path, 1)} --output s3://shop/out"
        assert "1 shards written" in run(command).err
        assert read_jsonl(store.cat_file("shop/out/a.jsonl")) == trained[0]
        assert "1 already complete" in run(command).err
        run(command.replace("shop/in", "absent/in")).assert_fails(1, "absent")
    finally:
        server.stop()
