"""What every training method returns."""

from typing import NamedTuple

from polcli.arrays import Floats
from polcli.errors import InputError
from polcli.weighing.teacher import Teaching


class Fit(NamedTuple):
    scores: Floats  # log odds for each record of the pool
    weights: Floats
    bias: float
    praise: float = 0.0  # the weights of the rules' tally
    blame: float = 0.0
    teaching: Teaching = Teaching()


class TooFewError(InputError):
    """The training set lacks a class, or words."""
