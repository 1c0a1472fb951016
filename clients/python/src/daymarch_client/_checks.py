"""Refuses arguments of the wrong name or type, in words that say which and what to do."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from enum import Enum
from typing import Any

from protobuf import (
    DescEnum,
    DescField,
    DescFieldValueEnum,
    DescFieldValueList,
    DescFieldValueMap,
    DescFieldValueMessage,
    DescFieldValueScalar,
    DescMessage,
    DescOneof,
    Message,
    Oneof,
    ScalarType,
)

ADVICE = {
    "File": "`file(...)` makes a File from text, bytes or a Path.",
    "Order": "Order text goes in `file=file(...)`.",
}
# The other scalars are whole numbers.
SCALARS: dict[ScalarType, tuple[type, ...]] = {
    ScalarType.BOOL: (bool,),
    ScalarType.BYTES: (bytes, bytearray),
    ScalarType.DOUBLE: (float, int),
    ScalarType.FLOAT: (float, int),
    ScalarType.STRING: (str,),
}


def check_names(given: Iterable[str], known: Collection[str], what: str) -> None:
    for name in given:
        if name not in known:
            meant = get_close_matches(name.lower(), known, n=1, cutoff=0.7)
            hint = f"Did you mean `{meant[0]}`?" if meant else f"Choose from {', '.join(known)}."
            raise TypeError(f"`{name}` is not {what}. {hint}")


def check_type(value: object, types: tuple[type, ...], path: str) -> None:
    """The first of the types is the one to recommend. A bool does not count as a number."""
    if not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
        raise wrong_type(value, types[0].__name__, path)


def wrong_type(value: object, wanted: str, path: str) -> TypeError:
    # The value is not quoted, since it may hold a token.
    problem = f"`{path}` must be of type {wanted}, not {type(value).__qualname__}."
    return TypeError(f"{problem} {ADVICE.get(wanted, '')}".strip())


def check_message(message: Message[Any], prefix: str = "") -> None:
    for member in message.desc().members:
        value, path = getattr(message, member.local_name), prefix + member.local_name
        if isinstance(member, DescOneof):
            check_oneof(member, value, path)
        elif value is not None:
            check_field(member, value, path)


def check_oneof(oneof: DescOneof, chosen: Any, path: str) -> None:
    if chosen is not None:
        check_type(chosen, (Oneof,), path)
        cases = {field.name: field for field in oneof.fields}
        check_names([chosen.field], cases, f"a case of `{path}`")
        check_field(cases[chosen.field], chosen.value, f"{path}.{chosen.field}")


def check_field(field: DescField, value: Any, path: str) -> None:
    match field.value:
        case DescFieldValueList(element=element):
            check_type(value, (list,), path)
            for index, item in enumerate(value):
                check_value(element, item, f"{path}[{index}]")
        case DescFieldValueMap(key=key_kind, value=item_kind):
            check_type(value, (dict,), path)
            for key, item in value.items():
                check_value(key_kind, key, f"the key of {path}[{key!r}]")
                check_value(item_kind, item, f"{path}[{key!r}]")
        case DescFieldValueMessage(message=message):
            check_value(message, value, path)
        case DescFieldValueEnum(enum=enum):
            check_value(enum, value, path)
        case DescFieldValueScalar(scalar=scalar):
            check_value(scalar, value, path)


def check_value(kind: DescMessage | DescEnum | ScalarType, value: Any, path: str) -> None:
    if isinstance(kind, ScalarType):
        check_type(value, SCALARS.get(kind, (int,)), path)
    elif isinstance(kind, DescEnum):
        # A constant of another enum is a number too, with another meaning.
        is_number = type(value) is int or (isinstance(value, Enum) and type(value) is kind.type)
        if not is_number or value not in [each.number for each in kind.values]:
            names = ", ".join(f"{kind.name}.{each.local_name}" for each in kind.values)
            raise TypeError(f"`{path}` must be one of the constants {names}.")
    elif isinstance(value, kind.type):
        check_message(value, f"{path}.")
    else:
        raise wrong_type(value, kind.name, path)
