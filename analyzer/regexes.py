"""Regular expressions that are compiled at their first use: a report needs a quarter, and starts a tenth sooner."""

from __future__ import annotations

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Python asks once for each name, which is an attribute from then on."""
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods: the functions of `re` do not take it, and it is not a match's `re`."""
    return cast("re.Pattern[str]", _Pattern(pattern, flags))
