"""What ChatGPT and Claude put in an export beside the chats."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath

from lyra.library.chats import is_account_export
from lyra.library.shapes import File, Skipped

COPY = "it repeats the export's chats"
RECORDS = "account data or a manifest of the export"
MEDIA = "a picture, sound or video of the export"

_RECORDS = re.compile(
    r"(users?|user_settings|message_feedback|model_comparisons|shared_conversations|sora|shopping"
    r"|group_chats|\w*manifest)\.json"
)
_MEDIA = re.compile(r"\.(png|jpe?g|gif|webp|heic|svg|wav|mp3|m4a|ogg|webm|mp4|mov|dat)")


def without_byproducts(found: Sequence[File | Skipped]) -> list[File | Skipped]:
    """A name counts only beside an export: elsewhere `chat.html` is an ordinary page."""
    beside = defaultdict[PurePath, list[File]](list)
    for file in found:
        if isinstance(file, File):
            beside[PurePath(file.source).parent].append(file)

    @cache
    def holds_export(folder: PurePath) -> bool:
        return any(map(is_account_export, beside.get(folder, ())))

    def judged(file: File) -> File | Skipped:
        path = PurePath(file.source)
        name, folders = path.name.lower(), [path.parent]
        if name == "chat.html":
            reason = COPY
        elif _RECORDS.fullmatch(name):
            reason = RECORDS
        elif _MEDIA.fullmatch(path.suffix.lower()):
            reason, folders = MEDIA, [*path.parents]
        else:
            return file
        if any(map(holds_export, folders)) and not is_account_export(file):
            return Skipped(file.source, reason)
        return file

    return [judged(file) if isinstance(file, File) else file for file in found]
