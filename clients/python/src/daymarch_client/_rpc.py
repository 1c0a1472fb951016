"""What the generated methods are made of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from connectrpc.method import MethodInfo
from protobuf import Message

from ._checks import check_names

Fields = ParamSpec("Fields")
Request = TypeVar("Request", bound=Message[Any])
Response = TypeVar("Response", bound=Message[Any])


class Caller(ABC):
    @abstractmethod
    def _call(self, method: MethodInfo[Request, Response], request: Request) -> Response: ...


def rpc(
    request: Callable[Fields, Request], method: MethodInfo[Request, Response], doc: str
) -> Callable[Concatenate[Caller, Fields], Response]:
    """A method whose keyword arguments are the fields of its request."""

    def call(self: Caller, /, *args: Fields.args, **fields: Fields.kwargs) -> Response:
        known = [member.local_name for member in method.input.desc().members]
        check_names(fields, known, f"a field of {method.input.__name__}")
        return self._call(method, request(*args, **fields))

    call.__doc__ = f"{doc}\n\nIt takes the fields of {method.input.__name__}.".strip()
    return call
