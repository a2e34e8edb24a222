"""Replaces host names, users, domains and addresses, each always with the same stand-in."""

from __future__ import annotations

import re
from collections import Counter

from ...plugins.plugin_utils.logs.store import safe_name
from ...plugins.plugin_utils.vocabulary import LOCAL_ENDINGS, PROVIDER_DOMAINS, PROVIDER_LABELS, PUBLIC_DOMAINS
from ..regexes import regex
from .addresses import Addresses
from .discovery import Names
from .repetition import chunk_by_chunk
from .stand_ins import WORD, StandIns, is_common

_ADDRESS_AS_NAME = regex(r"(?:(?:ip|ec2)-)?\d+(?:[.-]\d+){3}")
_REGION = regex(r"[a-z]{2}(?:-gov)?-[a-z]+-\d")


class Anonymizer:
    """Addresses are replaced first, so a name that holds one is looked for with the address's stand-in in it."""

    def __init__(self, names: Names) -> None:
        self._addresses = Addresses()
        self._stand_ins = StandIns()
        self._by_kind: dict[str, dict[str, str]] = {"hosts": {}, "users": {}, "domains": {}}
        self._labels: dict[str, str] = {}
        self._numbers: Counter[str] = Counter()
        self._taken = {name.partition(".")[0] for name in (*names.run_hosts, *names.hosts, *names.users)}
        self._odd: dict[str, str] = {}
        self.kept: list[str] = []  # the run's hosts whose names are ordinary words
        for text in (*names.run_hosts, *names.addresses):  # The hosts' own networks get the first numbers.
            self._addresses.replace_in(text)
        self._choose_stand_ins(names)
        odd = "|".join(map(re.escape, sorted(self._odd, key=len, reverse=True)))
        self._odd_names = re.compile(rf"(?i)(?:{odd})(?![^\W_])") if odd else None
        self._rewrite = chunk_by_chunk(lambda chunk: self._stand_ins.replace_in(self._addresses.replace_in(chunk)))

    def anonymize(self, text: str) -> str:
        if self._odd_names:
            text = self._odd_names.sub(lambda found: self._odd.get(found[0].lower(), found[0]), text)
        return self._rewrite(text)

    def mapping(self) -> dict[str, dict[str, str]]:
        """From each stand-in to what it stands for, by kind."""
        kinds = {**self._by_kind, "addresses": self._addresses.replaced}
        return {kind: {stand_in: name for name, stand_in in pairs.items()} for kind, pairs in kinds.items()}

    def _choose_stand_ins(self, names: Names) -> None:
        hosts = self._by_kind["hosts"]
        for name in names.run_hosts:
            if not _ADDRESS_AS_NAME.match(name) and name.count(":") < 2:
                self._add_word(name.partition(".")[0], "hosts", "host")
                self.kept += [name] if name.partition(".")[0] not in hosts and name != "localhost" else []
        for name in names.hosts:
            if "." not in name and not _ADDRESS_AS_NAME.match(name):
                self._add_word(name, "hosts", "host")
        for name in (*names.run_hosts, *names.hosts, *names.domains):
            if "." in name and name.rpartition(".")[2].isalpha():
                self._add_domain(name)
        known = {*hosts, *self._by_kind["domains"]}
        logins = [user for user, host in names.logins if host in known or _ADDRESS_AS_NAME.fullmatch(host)]
        for name in (*names.users, *logins):
            self._add_word(name, "users", "user")
        # The owner of the hosts' own domain also turns up in paths and cluster names.
        for name in names.run_hosts:
            labels = name.split(".")
            parents = (".".join(labels[start:]) for start in range(len(labels) - 1, 0, -1))
            owner = next((parent for parent in parents if parent in self._labels), "")
            if len(owner.partition(".")[0]) > 3:
                self._stand_ins.add(owner.partition(".")[0], self._labels[owner])

    def _add(self, name: str, stand_in: str, kind: str) -> None:
        if self._is_new(name):
            self._by_kind[kind][name] = stand_in
            if WORD.fullmatch(name):
                self._stand_ins.add(self._addresses.replace_in(name), stand_in)
            else:  # An inventory name may hold a space or a colon. It is looked for whole, also as a folder's name.
                self._odd[name] = self._odd[safe_name(name).lower()] = stand_in

    def _is_new(self, name: str) -> bool:
        return not any(name in names for names in self._by_kind.values())

    def _add_word(self, name: str, kind: str, stem: str) -> None:
        if self._is_new(name) and not is_common(name):
            self._add(name, self._numbered(stem), kind)

    def _numbered(self, stem: str) -> str:
        while True:
            self._numbers[stem] += 1
            if (name := f"{stem}{self._numbers[stem]}") not in self._taken:
                return name

    def _add_domain(self, name: str) -> None:
        """Label by label, so that a name stays under its parent, as no_proxy and wildcard certificates need."""
        labels = name.split(".")
        parents = [".".join(labels[start:]) for start in range(len(labels))]
        if not self._is_new(name) or not all(labels) or PUBLIC_DOMAINS.intersection(parents):
            return
        provider = next((parent for parent in parents if parent in PROVIDER_DOMAINS), None)
        fixed = provider.count(".") + 1 if provider else 1
        own = self._addresses.replace_in(name).split(".")[:-fixed]
        replaced = [self._label(*pair) for pair in zip(own, parents, strict=False)]
        ending = provider or (labels[-1] if labels[-1] in LOCAL_ENDINGS else "example")
        for start in range(len(replaced)):
            if replaced[start:] != own[start:] and not (own[start].isdigit() and replaced[start] == own[start]):
                self._add(parents[start], ".".join([*replaced[start:], ending]), "domains")

    def _label(self, label: str, with_parents: str) -> str:
        if stand_in := self._stand_ins.get(label):
            return stand_in
        if _ADDRESS_AS_NAME.fullmatch(label):
            return label
        # Beside a host's name, only ordinary words may stay, as in etcd-node1.
        changed = self._stand_ins.replace_in(label)
        if changed != label and all(part[:4] in ("host", "user") or is_common(part) for part in changed.split("-")):
            return changed
        is_account_number = label.isdigit() and len(label) > 3
        if (is_common(label) and not is_account_number) or label in PROVIDER_LABELS or _REGION.fullmatch(label):
            return label
        if with_parents not in self._labels:
            self._labels[with_parents] = self._numbered("domain")
        return self._labels[with_parents]
