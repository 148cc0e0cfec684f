"""Tell mypy that `cython.int` is an int, and that `cython.int[::1]` is an array, which it leaves to Cython to check."""

from collections.abc import Callable

from mypy.plugin import AnalyzeTypeContext, Plugin
from mypy.types import AnyType, Type, TypeOfAny

_INTEGERS = ("uchar", "schar", "short", "ushort", "int", "uint", "longlong", "ulonglong", "Py_ssize_t")
_NUMBERS = dict.fromkeys(_INTEGERS, "builtins.int") | dict.fromkeys(("float", "double"), "builtins.float")


class CythonPlugin(Plugin):
    def get_type_analyze_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], Type] | None:
        module, _, name = fullname.partition(".")
        if module != "cython" or name not in _NUMBERS:
            return None
        array = AnyType(TypeOfAny.special_form)
        return lambda context: array if context.type.args else context.api.named_type(_NUMBERS[name], [])


def plugin(version: str) -> type[Plugin]:
    return CythonPlugin
