import os
import shutil
import subprocess
from collections.abc import Callable
from typing import TypeAlias

import pytest

CommandLine: TypeAlias = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture
def command_line() -> CommandLine:
    program = os.environ.get("WARHIVE") or shutil.which("warhive")
    assert program, "install the warhive command, or give its path in WARHIVE"
    return lambda *words: subprocess.run([program, *words], capture_output=True, text=True)
