from pathlib import Path

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError
from polcli.settings import Labelling, Selection, Training


@as_command("pol-label")
def command(
    files: o.Shards = None,
    save_model: o.SaveModel = None,
    three_way: o.ThreeWay = False,
    ratio: o.Ratio = "auto",
    verdicts: o.Verdicts = None,
    labels: o.Labels = None,
    gold_range: o.GoldRange = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    dictionary: o.Dictionary = None,
    teacher: o.Teacher = None,
    budget: o.Budget = None,
    seed: o.Seed = 0,
    cluster: o.ClusterAddress = None,
    output: o.OutputFolder = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
    force: bool = False,
) -> None:
    """Label a collection of reviews, with no labelled data.

    Does the whole job in one process, with the same labels as pol-score | pol-select | pol-train. The summary gives the
    estimated share of positives with its interval, and with --verdicts the accuracy too. Copies count once, and a
    footer that many reviews share is left out. With --dictionary, pol-ppr is the scorer. With fewer than 50 scored
    reviews and no labels, it gives the rules' labels and replaces no model.

    Example: pol-label reviews.csv --save-model shop.model > labelled.jsonl
    """
    from polcli.cli.job import Job
    from polcli.cli.training import save_after, write_trained
    from polcli.cluster.connect import connect
    from polcli.learn.corpus import Corpus
    from polcli.learn.label import Bootstrap
    from polcli.scorers.rules import Lexicons

    is_sharded = bool(cluster or output)
    training = Training(labels=labels, gold_range=gold_range, three_way=three_way, seed=seed, verdicts=verdicts)
    settings = training, Selection(ratio=ratio), Labelling(dictionary, teacher, budget)
    if is_sharded and (teacher or dictionary or verdicts or encoding or delimiter):
        refused = "--cluster takes no --teacher, --dictionary, --verdicts, --encoding or --delimiter"
        raise UsageError(f"{refused}. Train locally, then use pol-predict.")
    paths = list(map(Path, files or ()))
    with Job(paths, text_field, lang, skip_bad, quiet, jobs) as job:
        bootstrap = Bootstrap(job.source, Lexicons(lexicon, add_lexicon), *settings, job.say)
        if is_sharded:
            with connect(cluster, files or (), output, job.intake, text_field, job.say, force) as workers:
                trained = workers.train(bootstrap.trainer)
                save_after(lambda: job.labels.update(workers.label(trained)), trained, save_model, job)
        else:
            job.read_exports(encoding, delimiter)
            with Corpus() as corpus:
                write_trained(job, bootstrap.run(job.intake, corpus), corpus, save_model)
