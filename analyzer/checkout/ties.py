"""What ties a later commit to a failure. One with no tie is not shown."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...plugins.plugin_utils.checkout.records import FailedSource, quotes
from ...plugins.plugin_utils.checkout.tasks import role_of
from ..regexes import regex
from .commits import Commit, Hunk
from .failure import FailureText, base_name, squashed
from .quoted import TemplateLine
from .terms import terms_of

ENOUGH = 2.0
_MOST_COMMITS_WITH_A_WORD = 8
_MOST_FILES_OF_A_FIX = 8
_LONGEST_HUNK = 4000  # a file that is added or deleted whole has every word
_WORDS_OF_A_PHRASE = 5
SAYS_FIX = regex(r"(?i)\b(?:fix|bug|correct|broken|missing|fail|error|undefined|revert|avoid|prevent|handle)")
_SAYS_OTHER_WORK = regex(r"(?i)\b(?:feat|refactor|replace|rename|clean|bump|chore|lint|style|introduce)")
_OF_ANSIBLE = regex(r"(?i)undefined|conditional|templat|has no (?:attribute|element)|filter|expected dicts|\{\{")
_UNDEFINED = regex("' is undefined|has no attribute")
_NAME = regex(r"""^[-+]?\s*- name: ["']?(.*?)["']?\s*$""", re.MULTILINE)
_STOCK_PHRASES = regex(
    r"The task includes an option with an undefined variable|The error was|non-zero return code|The conditional check"
    r"|error while evaluating conditional|timed out waiting for the condition|[Nn]o such file or directory"
    r"|context deadline exceeded|connection refused|the output has been hidden[^\n]*"
    r"|ansible\.(?:utils|vars|parsing|template)\.[\w.]+|object' has no attribute"
)


class Tie(NamedTuple):
    weight: float
    reason: str


class Ties:
    def __init__(self, failure: FailureText, templates: Sequence[TemplateLine], commits: Sequence[Commit]) -> None:
        source = (failure.source if failure.is_the_tasks_own else None) or FailedSource()
        self._component = failure.component
        self._name = found[1] if (found := _NAME.search(source.text)) else ""
        # What a command or a module reports seldom comes from the task's own text.
        is_unexplained = (
            failure.error.rc is None and not failure.error.censored and failure.diagnosis.category == "unknown"
        )
        self._is_its_text = failure.is_the_tasks_own and (is_unexplained or bool(_OF_ANSIBLE.search(failure.said)))
        # Where a variable is undefined, its fix names it or says that it is one.
        self._touch = ENOUGH if self._is_its_text and not _UNDEFINED.search(failure.said) else 1.5
        setters = (each.task for each in source.setters if each.name in source.reads and each.file == source.file)
        self._setters = [name for name in setters if name and self._is_its_text]
        self._rendered = set(map(base_name, source.templates))
        self._templates = self._rendered | {base_name(each.file) for each in templates if "/templates/" in each.file}
        files = [source.file, *(each.file for each in templates), *(each.file for each in source.setters[:3])]
        self._roles = set(map(_last_part, (failure.role, *map(role_of, files)))) - {""}
        self._playbook = squashed(base_name(failure.run.info.command).removesuffix(".yml"))
        error = _STOCK_PHRASES.sub("\n", failure.deciding)
        self._phrases = {phrase for line in error.split("\n") for phrase in _phrases(line)}
        counts = {word: sum(word in each.patch or word in each.message for each in commits) for word in terms_of(error)}
        self._words = {word: count for word, count in counts.items() if count}
        # The better another cause is founded, the more it takes.
        doubt = failure.diagnosis.confidence == "low" or failure.diagnosis.category in ("unknown", "kubespray-bug")
        self.enough = ENOUGH * (2 if not failure.may_be_kubesprays else 1 if doubt or self._is_its_text else 1.4)

    def of(self, commit: Commit) -> Tie:
        """With the strongest reason."""
        ties = sorted(self._ties(commit), reverse=True)
        if not ties:
            return Tie(0, "")
        files = len({hunk.file for hunk in commit.hunks})
        purpose = 1.4 if SAYS_FIX.search(commit.subject) else 0.6 if _SAYS_OTHER_WORK.search(commit.subject) else 1
        weight = sum(each.weight for each in ties) * purpose
        return Tie(weight * min(1, _MOST_FILES_OF_A_FIX / max(files, 1)), ties[0].reason)

    def _ties(self, commit: Commit) -> Iterator[Tie]:
        words = [word for word in self._words if word in commit.patch or word in commit.message]
        is_near = any(map(self._nearness, commit.hunks))
        if len(self._name) > 15 and self._name in commit.message:
            yield Tie(2.5, "its message names the failed task")
        if (words or is_near) and not self._phrases.isdisjoint(_phrases(commit.message)):
            yield Tie(2.5, "its message quotes the error")
        if any(map(self._is_in_the_task, commit.hunks)):
            yield Tie(self._touch, "it changes the failed task")
        elif setter := next((name for name in self._setters for hunk in commit.hunks if _is_in(name, hunk)), None):
            yield Tie(1.5, f'it changes "{setter}", whose result the failed task reads')
        elif file := next((hunk.file for hunk in commit.hunks if base_name(hunk.file) in self._templates), None):
            yield Tie(self._touch if base_name(file) in self._rendered else 1.2, f"it changes {base_name(file)}")
        for word in words:
            count = self._words[word]
            rarity = 1 / math.sqrt(count) if count <= _MOST_COMMITS_WITH_A_WORD else 0
            holders = [hunk for hunk in commit.hunks if len(hunk.lines) < _LONGEST_HUNK and quotes(hunk.lines, word)]
            if nearest := max(holders, key=self._nearness, default=None):
                weight = rarity + self._nearness(nearest) * (0.5 + rarity)
                yield Tie(weight, f"it changes a line with {word} in {nearest.file}")
            if quotes(commit.message, word):
                yield Tie(rarity + 0.5 * is_near, f"its message names {word}")
        if is_near and self._component and self._component in commit.subject:
            yield Tie(0.5, f"its subject names {self._component}")

    def _nearness(self, hunk: Hunk) -> float:
        if self._is_in_the_task(hunk) or base_name(hunk.file) in self._templates:
            return 1.0
        is_the_playbook = hunk.file.startswith("playbooks/") and squashed(base_name(hunk.file)[:-4]) == self._playbook
        return 0.6 if is_the_playbook or _last_part(role_of(hunk.file)) in self._roles else 0.0

    def _is_in_the_task(self, hunk: Hunk) -> bool:
        """By its name, which outlasts the moves of its file. A short name is not unique."""
        return _is_in(self._name, hunk) and (len(self._name) > 25 or _last_part(role_of(hunk.file)) in self._roles)


def _is_in(task: str, hunk: Hunk) -> bool:
    """git cuts the name above a hunk short."""
    if not task or (task not in hunk.lines and task[:60] not in hunk.above):
        return False
    begins_another = _NAME.match(hunk.lines.removeprefix("+\n")) and not hunk.lines.startswith("-")
    return task in _NAME.findall(hunk.lines) or (task[:60] in hunk.above and not begins_another)


def _last_part(role: str) -> str:
    return squashed(role.rpartition("/")[2])


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[a-z_]{2,}", text.lower())
    return zip(*(words[start:] for start in range(_WORDS_OF_A_PHRASE)), strict=False)
