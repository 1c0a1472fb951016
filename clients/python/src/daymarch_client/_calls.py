"""Gets a request to the server, whatever the size of its files, so that it counts once."""

import copy
import math
import re
from pathlib import Path
from typing import Any, Literal

from connectrpc.code import Code
from connectrpc.method import MethodInfo
from protobuf import Message, Oneof

from ._checks import check_type
from ._errors import DaymarchError
from ._generated.messages import File, UploadRequest
from ._generated.methods import DELETE_CAMPAIGN, UPLOAD
from ._retries import Retries
from ._rpc import Request, Response
from ._settings import ClientSettings
from ._transport import send

# nginx at its defaults takes 1 MiB, some of which goes on the message's envelope.
LARGEST_REQUEST = 1023 * 1024
PART = 512 * 1024
# A request may have two files.
LARGEST_INLINE_FILE = PART // 2
UPLOAD_ATTEMPTS = 3
# The methods that can be repeated although they have no request id.
HARMLESS = re.compile("Get|List|Read|Render|Check|Review|Verify|Export|Upload|MoveCampaign")


def file(content: str | bytes | Path, name: str = "") -> File:
    """A `File` for a request, from its text, its bytes or its `Path`. Messages call it `name`."""
    if isinstance(content, Path):
        return file(content.read_bytes(), name or content.name)
    check_type(content, (str, bytes, bytearray), "content")
    data = content.encode() if isinstance(content, str) else content
    return File(name=name, content=Oneof[Literal["data"], bytes]("data", data))


def call(
    settings: ClientSettings, method: MethodInfo[Request, Response], request: Request
) -> Response:
    large = [field for field in request if len(bytes_of(request[field])) > LARGEST_INLINE_FILE]
    attempt = 1
    while True:
        try:
            slim = copy.copy(request)
            for field in large:
                slim[field] = upload(settings, request, request[field])
            return deliver(settings, method, slim)
        except DaymarchError as error:
            # A server that restarts forgets its uploads.
            if error.reason != "UNKNOWN_UPLOAD" or not large or attempt == UPLOAD_ATTEMPTS:
                raise
        attempt += 1


def bytes_of(value: object) -> bytes:
    match value:
        case File(content=Oneof(field="text", value=str(text))):
            return text.encode()
        case File(content=Oneof(field="data", value=bytes(data))):
            return data
    return b""


def upload(settings: ClientSettings, request: Message[Any], file: File) -> File:
    data = bytes_of(file)
    part = UploadRequest(
        campaign=getattr(request, "campaign", ""), as_faction=getattr(request, "as_faction", "")
    )
    for offset in range(0, len(data), PART):
        part.offset, part.data = offset, data[offset : offset + PART]
        part.upload_id = deliver(settings, UPLOAD, part).upload_id
    return File(
        name=file.name, content=Oneof[Literal["upload_id"], str]("upload_id", part.upload_id)
    )


def deliver(
    settings: ClientSettings, method: MethodInfo[Request, Response], request: Request
) -> Response:
    if len(request.to_binary()) > LARGEST_REQUEST:
        message = "A request may have 1 MiB, apart from its files. Give so many orders as text."
        raise DaymarchError(Code.RESOURCE_EXHAUSTED, "TOO_LARGE", message)
    is_repeatable = hasattr(request, "request_id") or HARMLESS.match(method.name)
    retries = Retries(settings, settings.timeout)
    patience = settings.patience if is_repeatable else math.inf
    while True:
        try:
            return send(settings, method, request, min(patience, retries.remaining))
        except DaymarchError as error:
            # A deleted campaign takes the record of its requests with it.
            was_deleted = method.name == DELETE_CAMPAIGN.name and error.reason == "UNKNOWN_CAMPAIGN"
            if was_deleted and retries.failures > 0:
                return method.output()
            if not is_repeatable and error.reason != "OVERLOADED":
                raise
            # The call may simply be a long one.
            if error.reason == "TIMEOUT":
                patience *= 2
            retries.after(error)
