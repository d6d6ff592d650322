"""Giving JSON that may come from anyone its types."""

from typing import Annotated, Any, TypeVar

import msgspec

from arena.core.errors import CheckError
from arena.core.text import printable

_T = TypeVar("_T")
Count = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Unsigned = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
_Signed = Annotated[int, msgspec.Meta(gt=-(2**31), lt=2**31)]
Points = Annotated[tuple[_Signed, ...], msgspec.Meta(min_length=4, max_length=4)]
MISMATCH = msgspec.ValidationError, UnicodeError
"""What msgspec raises. The second is for half of a surrogate pair, which JSON can spell."""


class Line(str):
    """A short text that is safe to print."""


def typed(value: object, kind: type[_T], where: str) -> _T:
    try:
        return msgspec.convert(value, kind, dec_hook=_line)
    except MISMATCH as error:
        raise CheckError(f"{where}: {printable(str(error))}; export it again") from None


def _line(kind: type, value: Any) -> Line:
    if not (isinstance(value, str) and len(value) <= 200 and value.isprintable()):
        raise ValueError("Expected a short line of text")
    return Line(value)
