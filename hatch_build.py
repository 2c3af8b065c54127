"""Records the commit in a wheel or source archive, so that a book built from either can be cited."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordCommit(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        record = Path(self.root, "COMMIT")  # A source archive has it already.
        if Path(self.root, ".git").exists():
            record = Path(self.folder.name, "COMMIT")
            describe = ["git", "describe", "--always", "--abbrev=12", "--dirty=-modified", "--exclude=*"]
            record.write_bytes(
                subprocess.run(describe, cwd=self.root, capture_output=True, check=False).stdout
            )
        if record.is_file():
            place = "trueprob/_project/COMMIT" if self.target_name == "wheel" else "COMMIT"
            build_data["force_include"][str(record)] = place

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
