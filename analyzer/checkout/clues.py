"""What ties one of the operator's own values to a failure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...plugins.plugin_utils.checkout.records import Feed, OwnSetting, quotes
from ...plugins.plugin_utils.settings.places import OF_ONE_HOST, Place
from ..regexes import regex
from ..wording import listed
from .failure import FailureText, base_name, squashed

# What each clue is worth. They add up.
VALUE = 60  # the error quotes a word of its value
NAME = 50  # the error names it
KEY = 45  # the error quotes the flag or key that gets its value
ADVISED = 40
SUBJECT = 35  # it is about what the task was fetching
NAMES_WORDS = 31
SECTION = ONLY_THERE = 30
FILE = 25  # the error names the file that it goes into
COMMON_WORD = CHANGED = 20
READ = 15
SHOWN, STRONG = 35, 75
OF_SETTINGS = ("unknown", "inventory-config", "kubelet-config", "control-plane-config", "container-runtime")
_STEM = 6  # "reserved" and "reservation"
_OTHER_HOSTS = 50
_LINE = regex(r"(?:line |\(|^:)(\d{1,5})\b")
_NO_QUANTITY = regex(r"[\d.]+(?:[kKmMgGtT]i?[bB]|[gtK]|[kmgt]i)")
_OF_A_DOWNLOAD = ("_url", "_checksum", "_image_repo", "_image_tag")


class Clue(NamedTuple):
    weight: int
    reason: str = ""


def place_in_force(own: OwnSetting, failure: FailureText) -> Place | None:
    """For a host that failed, or for one whose address the error quotes."""
    is_dialled = own.name in OF_ONE_HOST and any(quotes(failure.deciding, word) for word in own.quoted)
    return _place_for(own, failure, [*failure.run.hosts] if is_dialled else failure.hosts)


def clues_to(own: OwnSetting, failure: FailureText, is_advised: bool, is_changed: bool) -> Iterator[Clue]:
    subject = failure.task.subject if failure.task else ""
    is_its_file = own.name.endswith(_OF_A_DOWNLOAD) and own.name.partition("_")[0] in re.split(r"[\W_]+", subject)
    distance = 1 if is_its_file else failure.distance(own.name)
    if quoted := sorted(_quotations(own, failure, distance is not None), reverse=True):
        yield quoted[0]._replace(weight=quoted[0].weight + min(len(quoted) - 1, 3))
    if "_" in own.name and quotes(failure.deciding, own.name):
        yield Clue(NAME, "the error names it")
    written = (list(_written(feed, failure)) for feed in failure.feeds_of(own.name))
    yield from max(written, key=lambda clues: sum(clue.weight for clue in clues), default=())
    if is_advised:
        yield Clue(ADVISED)
    if is_its_file and failure.diagnosis.category in ("download", "image-pull", "unknown"):
        yield Clue(SUBJECT + own.name.endswith("_url"), f"the task was fetching {subject}")
    if distance is not None:
        yield from _circumstances(own, failure)
        if is_changed:
            yield Clue(CHANGED + distance, "it feeds the failed part, and has changed since the last good run")
        if is_changed or failure.diagnosis.category in OF_SETTINGS:
            yield Clue(READ - distance, "it feeds the failed part")


def _place_for(own: OwnSetting, failure: FailureText, hosts: Sequence[str | None]) -> Place | None:
    settings = failure.run.settings
    places = filter(None, (settings.find(own.name, host) for host in hosts)) if settings else ()
    return next(
        (each for each in places if each.source != "default" and (each.file or "", each.line or 0) == own[1:3]), None
    )


def _quotations(own: OwnSetting, failure: FailureText, is_read: bool) -> Iterator[Clue]:
    """A longer word is less likely to be there by chance."""
    text, hosts, category = failure.deciding, failure.run.hosts, failure.diagnosis.category
    of_the_nodes = {*hosts, *(address for host in hosts.values() for address in host.addresses)}
    # A node that refuses a login was reached at the right address.
    is_unreached = category == "ssh-connection" and own.name.startswith("ansible") and "denied" not in text
    # A node's state is full of its addresses, whatever is wrong with it.
    is_about_nodes = (category == "inventory-config" and not failure.is_of_state) or is_unreached
    for word in own.quoted:
        if not quotes(text, word) or (word in of_the_nodes and not is_about_nodes):
            continue
        is_set_off = re.search(rf"""["'“]{re.escape(word)}\\*["'”]""", text)
        ports = re.findall(rf"{re.escape(word)}:(\d+)", text)
        is_another_service = ports and word not in of_the_nodes and set(ports).isdisjoint(own.quoted)
        is_a_folder = word.startswith("/") and f"{word}/" in text
        is_common = re.fullmatch(r"[A-Z]?[a-z]+|[\d.]{1,7}", word) or is_a_folder or is_another_service
        is_telling = not is_common or (is_set_off and is_read)
        weight = VALUE + min(len(word), 40) if is_telling else COMMON_WORD
        yield Clue(weight, f"the error quotes {word}, from its value")


def _written(feed: Feed, failure: FailureText) -> Iterator[Clue]:
    text, file = failure.deciding, base_name(feed.dest if feed.dest and "*" not in base_name(feed.dest) else feed.file)
    # systemd puts a unit's name in front of whatever it says.
    is_named = "." in file and quotes(text, file) and not text.startswith(f"{file}:")
    if is_named:
        # A file's lines are near those of its template.
        line = _LINE.search(text.rpartition(file)[2])
        nearness = max(0, 5 - abs(int(line[1]) - feed.line) // 10) if line else 0
        yield Clue(FILE + nearness, f"it goes into {file}, which the error names")
    if is_named or failure.is_fed(feed) or (failure.is_the_tasks_own and not failure.component):
        words = set(map(squashed, re.findall(r"-{0,2}\w+(?:-\w+)+|--\w+|\b\w*[a-z][A-Z_]\w+", text)))
        for key in [key for key in (*feed.keys, *feed.sections, *feed.switches) if squashed(key) in words][:1]:
            yield Clue(KEY if key in feed.keys else SECTION, f"it gives {key} in {file}, which the error quotes")


def _circumstances(own: OwnSetting, failure: FailureText) -> Iterator[Clue]:
    """For a variable that feeds the failed part."""
    said = f"{re.sub('`[^`]*`', '', failure.diagnosis.summary)} {failure.deciding}"
    words = re.findall(r"[a-z]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", said).lower())
    stems = {word[:_STEM]: word for word in words if word not in f"kubernetes kubeadm download {failure.component}"}
    spoken = [stems[part[:_STEM]] for part in own.name.split("_") if part[:_STEM] in stems]
    if len(spoken) > 1:
        yield Clue(NAMES_WORDS, f"the cause is about {listed(spoken)}")
    if "quantit" in failure.deciding and (size := next(filter(_NO_QUANTITY.fullmatch, own.quoted), None)):
        yield Clue(VALUE, f"its value has {size}, and a quantity ends in a unit such as Mi or M")
    others = [host for host in failure.run.hosts if host not in failure.hosts][:_OTHER_HOSTS]
    if others and own.name not in OF_ONE_HOST and not _place_for(own, failure, others):
        yield Clue(ONLY_THERE, "it feeds the failed part, and the other hosts do not have this value")
