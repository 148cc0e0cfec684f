"""What each opinion is about."""

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Records, Reviews
from polcli.api.models import checked_model
from polcli.learn.aspect_runs import AspectRun
from polcli.learn.model import Model
from polcli.mining.output import ROW_FIELDS, as_rows
from polcli.scorers.rules import Lexicons
from polcli.settings import FilePath, Paths, optional_path


@plain_options
def aspects(
    reviews: Reviews,
    *,
    topics: FilePath | None = None,
    terms: str | None = None,
    rows: bool = False,
    model: Model | None = None,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
) -> Records:
    """Add pol_aspects, as pol-aspects does; or with `rows`, give one flat record for each mention."""
    call, saved = Call(reviews, text_field, lang), None if model is None else checked_model(model)
    seeds = optional_path(topics, "--topics")
    blocks = AspectRun(call.intake, saved, Lexicons(lexicon, add_lexicon), seeds, terms, lambda note: None).blocks()
    return call.results(as_rows(blocks), columns=ROW_FIELDS) if rows else call.results(blocks)
