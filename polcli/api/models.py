"""Save, load and apply a model."""

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Records, Reviews
from polcli.errors import UsageError
from polcli.learn.drift import Watch
from polcli.learn.model import Model
from polcli.learn.model_file import read_model, write_model
from polcli.learn.predict import predict_block, source_for
from polcli.records.atomic import replacing
from polcli.records.outputs import check_output
from polcli.settings import FilePath, Kind, path_of


def checked_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise UsageError(f"{type(model).__name__} is no model. Give the result of load_model, or the model of label.")
    return model


@plain_options
def predict(
    model: Model,
    reviews: Reviews,
    *,
    text_field: Fields = (),
    lang: str | None = None,
    explain: bool = False,
    keep_tokens: bool = False,
) -> Records:
    """Label new reviews, as pol-predict does."""
    model, call = checked_model(model), Call(reviews, text_field, lang)
    source = call.intake.source = source_for(model, call.intake.source)
    watch = Watch(model)
    results = call.stream(lambda block: watch.see(predict_block(block, model, source, explain, keep_tokens)))
    watch.look()
    return results


def load_model(path: FilePath) -> Model:
    return read_model(path_of(path, "--model"))


def save_model(model: Model, path: FilePath, *, force: bool = False) -> None:
    """Replaces the file only on success."""
    check_output(file_path := path_of(path, "--save-model"), Kind.MODEL, force=force)
    with replacing(file_path) as file:
        write_model(checked_model(model), file)
