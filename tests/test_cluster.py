"""Against a real Dask scheduler and workers on loopback."""

import json
import subprocess
import time

import pytest
from shell import BIN, ENVIRONMENT, REVIEWS, run

import polcli

distributed = pytest.importorskip("distributed")


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    raise TimeoutError


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the two workers."""
    card = tmp_path / "scheduler.json"

    def start(arguments):
        command = [BIN / "dask", *arguments.split(), "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", card]
        return subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL, cwd="/")

    processes = [start("scheduler --port 0"), *(start("worker --nthreads 1 --no-nanny") for _ in range(2))]
    try:
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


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
