"""A client for Daymarch. Start with `connect`. The API's messages are all here too."""

from connectrpc.code import Code as Code
from protobuf import Oneof as Oneof

from ._calls import file as file
from ._client import Client as Client
from ._client import connect as connect
from ._errors import DaymarchError as DaymarchError
from ._game import Game as Game
from ._generated.messages import *
from ._settings import ClientSettings as ClientSettings
