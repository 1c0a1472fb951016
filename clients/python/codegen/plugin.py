"""A protoc plugin. It gathers every message in one module, and every method in one class."""

import re

from protobuf import DescEnum, DescFile, DescMessage, DescMethod
from protobuf.plugin import File, Module, Schema, get_comments, run

CONNECT = Module("connectrpc.method")
RPC = Module("daymarch_client._rpc")


def generate(schema: Schema[None]) -> None:
    files = [file for file in schema.files_to_generate if file.name.startswith("daymarch/")]
    if files:
        write_messages(schema.generate_file("messages.py"), files)
        write_methods(schema.generate_file("methods.py"), files)


def write_messages(out: File, files: list[DescFile]) -> None:
    types: list[DescMessage | DescEnum] = []
    for file in files:
        types += [*file.messages, *file.enums]
    # To mention a type is to import it.
    with out.scope("_ = ("):
        for each in types:
            out.print(each, ",")
    out.print(")")
    out.print("__all__ = ", repr([each.name for each in types]))


def write_methods(out: File, files: list[DescFile]) -> None:
    methods = [method for file in files for service in file.services for method in service.methods]
    for method in methods:
        write_description(out, method)
    with out.scope("class Methods(", RPC.ident("Caller"), "):"):
        # Watch stays open, so it has no whole response.
        for method in (method for method in methods if method.name != "Watch"):
            name, doc = snake_case(method.name), repr(" ".join(get_comments(method).lines()))
            out.print(name, " = ", RPC.ident("rpc"), "(", method.input, f", {name.upper()}, {doc})")
            # Editors show this one, and `help` the other.
            out.print(doc)


def write_description(out: File, method: DescMethod) -> None:
    kind = "UNARY" if method.method_kind == "unary" else "SERVER_STREAM"
    with out.scope(snake_case(method.name).upper(), " = ", CONNECT.ident("MethodInfo"), "("):
        out.print(f"name={method.name!r}, service_name={method.parent.type_name!r},")
        out.print("input=", method.input, ", output=", method.output, ",")
        out.print("idempotency_level=", CONNECT.ident("IdempotencyLevel"), ".UNKNOWN,")
        out.print("stream_type=", CONNECT.ident("StreamType"), f".{kind},")
    out.print(")")


def snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


if __name__ == "__main__":
    run("daymarch-client", "1", generate)
