"""Kafka client settings from a properties file, and keeping their secrets out of messages."""

import re
from collections.abc import Mapping
from pathlib import Path

from streamf1._saving.files import StrPath

_SETTING = re.compile(r"([a-z][a-z0-9._]*)\s*[=:](.*)")
_SECRET = re.compile(r"password|secret|passphrase|\.pem|\.config|\.key$|user\.info|token")


def read_properties(path: StrPath) -> dict[str, str]:
    settings = {}
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:  # its message would quote the file
        raise ValueError(f"{path} is not UTF-8 text") from None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if match := _SETTING.fullmatch(line):
            settings[match[1]] = match[2].strip()
        elif line and not line.startswith(("#", "!")):
            raise ValueError(f"{path}, line {number}: a setting looks like name=value")
    return settings


def redact(text: object, settings: Mapping[str, object]) -> str:
    shown = str(text)
    for name, value in settings.items():
        if _SECRET.search(name) and value:
            shown = shown.replace(str(value), "***")
    return shown
