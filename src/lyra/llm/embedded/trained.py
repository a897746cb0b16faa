"""A trained voice as a `Backend`."""

from dataclasses import replace
from pathlib import Path

from lyra.llm.embedded.backend import EmbeddedBackend
from lyra.llm.embedded.supervisor import Supervise
from lyra.llm.protocol import BackendError, Limits


class TrainedBackend(EmbeddedBackend):
    def __init__(
        self, name: str, file: Path, cache: Path, supervise: Supervise, private: bool
    ) -> None:
        super().__init__(str(file), cache, supervise)
        self.name = name
        self.file = file
        self._private = private

    async def limits(self) -> Limits:
        """Asked before every reply, so a deleted voice falls silent though it is still loaded."""
        if not self.file.is_file():
            raise BackendError(f"the file of {self.name} is gone; `lyra voice use` makes it again")
        try:
            limits = await super().limits()
        except BackendError as error:  # its words are about LYRA_EMBEDDED_MODEL, and hold paths
            raise BackendError(f"{self.name} did not start (the log says why)") from error
        return replace(limits, small=True, trained=True, private=self._private)
