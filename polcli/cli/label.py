from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import Selection, Training


@as_command("pol-label")
def command(
    files: o.Files = None,
    save_model: o.SaveModel = None,
    three_way: o.ThreeWay = False,
    ratio: o.Ratio = "auto",
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    seed: o.Seed = 0,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Label a collection of reviews, with no labelled data.

    Does the whole job in one process, with the same labels as pol-score | pol-select | pol-train.

    Example: pol-label reviews.jsonl --save-model shop.model > labelled.jsonl
    """
    from polcli.cli.job import Job
    from polcli.cli.training import train_and_write
    from polcli.learn.train import Trainer
    from polcli.scorers.rules import Lexicons, score_block

    with Job(files, text_field, lang, skip_bad, quiet, jobs) as job:
        lexicons = Lexicons(lexicon or (), add_lexicon or ())
        trainer = Trainer(
            job.source, lexicons, Training(three_way=three_way, seed=seed), job.say, Selection(ratio=ratio)
        )
        blocks = job.blocks(lambda block: score_block(block, job.source, lexicons))
        train_and_write(job, blocks, trainer, save_model and job.checked_output(save_model))
