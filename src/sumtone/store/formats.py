"""The name and version that every stored file carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sumtone.errors import SumtoneError


@dataclass(frozen=True)
class Format:
    name: str
    version: int

    def stamp(self) -> dict[str, str]:
        """Fields for a JSON object or safetensors metadata, which holds only strings."""
        return {"format": self.name, "format_version": str(self.version)}

    def check(self, fields: object, path: Path) -> int:
        """Return the stored version, refusing another format or a version from a later sumtone."""
        if not isinstance(fields, Mapping) or fields.get("format") != self.name:
            raise SumtoneError(f"{path} is not a {self.name} file; check the path")
        version = str(fields.get("format_version"))
        if not version.isdecimal():
            raise SumtoneError(f"{path} has no valid format version; restore it from a copy")
        if int(version) > self.version:
            raise SumtoneError(
                f"{path} has format version {version} and this sumtone reads up to {self.version}; "
                "upgrade sumtone"
            )
        return int(version)
