from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import FeatureSet, Method, Training


@as_command("pol-train")
def command(
    files: o.Files = None,
    method: Annotated[
        Method, Option(help="Cross-fitted self-training, or the papers' SVM or maximum entropy bootstrap.")
    ] = Method.CROSSFIT,
    features: Annotated[
        FeatureSet,
        Option(
            help="The 2,000 commonest content words, the 600 commonest adjectives and adverbs, "
            "the lexicon's words, all words, or all words and pairs of words."
        ),
    ] = FeatureSet.BIGRAMS,
    verdicts: o.Verdicts = None,
    labels: o.Labels = None,
    gold_range: o.GoldRange = None,
    folds: Annotated[
        int | None, Option(metavar="K", help="Label each of K folds by a model that never saw it.")
    ] = None,
    three_way: o.ThreeWay = False,
    save_model: o.SaveModel = None,
    seed: o.Seed = 0,
    keep_tokens: o.KeepTokens = False,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Learn from the scored and selected records, then label every record.

    Writes pol_score (log odds), pol_label, pol_confidence and pol_prob. crossfit weighs every record by how sure it is,
    and reads the lexicon itself, so give it the same --lexicon or --add-lexicon as pol-score. With fewer than 50 scored
    reviews and no labels, it gives the scorer's labels and replaces no model.

    Example: pol-score reviews.jsonl | pol-select | pol-train --save-model shop.model
    """
    from polcli.cli.job import Job
    from polcli.cli.training import write_trained
    from polcli.learn.corpus import Corpus
    from polcli.learn.train import Trainer
    from polcli.scorers.rules import Lexicons

    settings = Training(method, features, labels, gold_range, folds, three_way, seed, keep_tokens, verdicts)
    with Job(files, text_field, lang, skip_bad, quiet, jobs) as job:
        trainer = Trainer(job.source, Lexicons(lexicon, add_lexicon), settings, job.say)
        with Corpus() as corpus:
            write_trained(job, trainer.train(job.intake, corpus), corpus, save_model)
