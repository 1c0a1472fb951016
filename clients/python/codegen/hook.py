"""Generates `daymarch_client._generated` from the protos when the package is built, or when run."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROJECT = Path(__file__).resolve().parents[1]


def generate() -> None:
    out = "src/daymarch_client/_generated"
    template = {
        "version": "v2",
        "clean": True,
        "inputs": [
            {"directory": "../../proto", "paths": ["../../proto/daymarch/v1"]},
            {"directory": "../proto"},
        ],
        "plugins": [
            {"local": "protoc-gen-py", "out": out},
            {"local": [sys.executable, "codegen/plugin.py"], "out": out, "strategy": "all"},
        ],
    }
    subprocess.run(["buf", "generate", "--template", json.dumps(template)], cwd=PROJECT, check=True)


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        is_sdist = (PROJECT / "PKG-INFO").exists()
        # An sdist has the generated code, and not the protos.
        if not is_sdist:
            generate()


if __name__ == "__main__":
    generate()
