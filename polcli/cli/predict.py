from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-predict")
def command(
    model: Annotated[Path, Option(metavar="FILE", help="A model that --save-model wrote.")],
    files: o.Shards = None,
    explain: o.Explain = False,
    keep_tokens: o.KeepTokens = False,
    cluster: o.ClusterAddress = None,
    output: o.OutputFolder = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
    force: bool = False,
) -> None:
    """Label new records with a saved model, as they arrive.

    Writes pol_score (log odds), pol_label, pol_confidence and pol_prob. A record's label never depends on the records
    around it. A language that the model has not learned gets its rules. Text with no word that it knows, or in a
    language that polcli does not offer, gets a null label. It warns, even under --quiet, if the reviews
    are clearly unlike those that the model learned from.

    Example: pol-predict --model shop.model today.jsonl
    """
    from polcli.cli.job import Job
    from polcli.cluster.connect import connect
    from polcli.learn.drift import Watch
    from polcli.learn.model_file import read_model
    from polcli.learn.predict import predict_block, source_for

    loaded = read_model(model)
    with Job(list(map(Path, files or ())), text_field, lang, skip_bad, quiet, jobs) as job:
        job.intake.source = source_for(loaded, job.source)
        if cluster or output:
            with connect(cluster, files or (), output, job.intake, text_field, job.say, force) as workers:
                job.labels += workers.predict(loaded, explain, keep_tokens)
        else:
            watch = Watch(loaded)
            job.stream(lambda block: predict_block(block, loaded, job.source, explain, keep_tokens), watch.see)
            watch.look()
