"""Ranks the theorems of a file and its imports by the symbols and words that they share."""

import gc
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from leanwright.lean.document import Document
from leanwright.search import index_store as store
from leanwright.search.index_store import ModuleIndex, feature, word_features
from leanwright.search.words import last_component, name_words
from leanwright.source.text import Source

Scores = NDArray[np.float32]
Ids = NDArray[np.intp]

_libraries: WeakKeyDictionary[Document, tuple[Source, "Library"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Theorem:
    id: int
    name: str
    module: str
    """Empty for the open file."""
    first_line: int
    last_line: int


class Library:
    """Holds only what the file imports, so a module that it was copied from, or that imports it,
    is never a source."""

    def __init__(self, document: Document) -> None:
        own = ModuleIndex.from_wire(document.request("theorems"), document.source)
        parts = [*store.imported_indexes(document), ("", own)]
        self._modules = [name for name, _ in parts]
        self._ends = np.cumsum([len(index.names) for _, index in parts])
        self.names = [name for _, index in parts for name in index.names]
        self.rows = np.concatenate([index.rows for _, index in parts])
        self.first_own = len(self.names) - len(own.names)
        self._symbols = np.ascontiguousarray(self.rows[:, store.SYMBOLS])
        self._words = np.ascontiguousarray(self.rows[:, store.WORDS])
        counts = np.bincount(self._symbols.ravel(), minlength=store.BUCKETS)
        counts += np.bincount(self._words.ravel(), minlength=store.BUCKETS)
        self._counts = counts
        self._cites = np.ascontiguousarray(self.rows[:, store.CITES])
        self._last_names = np.ascontiguousarray(self.rows[:, store.LAST_NAME])
        self._citation_counts = np.bincount(self._cites.ravel(), minlength=store.BUCKETS)
        self._rarity = np.log((len(self.names) + 2) / (counts.astype(np.float32) + 1)).astype(
            np.float32
        )
        self._rarity[0] = 0
        self._symbol_mass = self._rarity[self._symbols].sum(axis=1)
        self._word_mass = self._rarity[self._words].sum(axis=1)
        self._scratch = np.zeros(store.BUCKETS, np.float32)
        self._ids: dict[str, int] = {}

    @classmethod
    def of(cls, document: Document) -> "Library":
        known = _libraries.get(document)
        if known is None and _libraries:
            gc.collect()  # it goes by the number of objects, and would leave gigabytes of tables
        if known is None or known[0] is not document.source:
            known = _libraries[document] = document.source, cls(document)
        return known[1]

    def theorem(self, id: int) -> Theorem:
        module = self._modules[int(np.searchsorted(self._ends, id, side="right"))]
        first, last = (int(self.rows[id, column]) for column in (store.FIRST_LINE, store.LAST_LINE))
        return Theorem(id, self.names[id], module, first, last)

    def id_of(self, name: str) -> int | None:
        self._ids = self._ids or {name: id for id, name in enumerate(self.names)}
        return self._ids.get(name)

    def mentions(self, symbol: str) -> int:
        """How many theorems speak of it."""
        return int(self._counts[feature(symbol)])

    def popularity(self, ids: Ids) -> Scores:
        """The logarithm of how many proofs cite a theorem of each one's name."""
        counts = self._citation_counts[self._last_names[ids]]
        return np.asarray(np.log1p(counts), np.float32)

    def cited_by(self, voters: Ids, votes: Scores) -> Scores:
        """For every theorem, the votes of the theorems whose proofs cite its name."""
        features = self._cites[voters]
        np.add.at(self._scratch, features.ravel(), np.repeat(votes, features.shape[1]))
        self._scratch[0] = 0
        received: Scores = self._scratch[self._last_names]
        self._scratch[features] = 0
        return received

    def size(self, ids: Ids) -> Scores:
        """The weight of all the symbols of each."""
        return np.asarray(self._symbol_mass[ids], np.float32)

    def name_coverage(self, name: str, ids: Ids) -> Scores:
        """From 0 to 1: how much of each theorem's name is made of this name's words."""
        features = np.array(word_features(name_words(name)), np.intp)
        shared = self._gather(features, self._rarity[features], self._words[ids])
        return np.asarray(shared / (self._word_mass[ids] + 1), np.float32)

    def likeness(self, symbols: Iterable[str], ids: Ids | None = None) -> Scores:
        """From 0 to 1: the weight of the shared symbols over the weight of all of them."""
        return self._overlap([feature(s) for s in symbols], self._symbols, self._symbol_mass, ids)

    def name_likeness(self, name: str) -> Scores:
        """A namesake in another namespace is often the same fact about another type."""
        shared = self._overlap(word_features(name_words(name)), self._words, self._word_mass, None)
        namesakes = self._last_names == feature(last_component(name))
        return np.asarray(shared + 0.4 * namesakes, np.float32)

    def coverage(self, symbols: Mapping[str, float], ids: Ids) -> Scores:
        """From 0 to 1: how much of each theorem is made of these symbols."""
        features = np.array([feature(symbol) for symbol in symbols], np.intp)
        weights = self._rarity[features] * np.array(list(symbols.values()), np.float32)
        shared = self._gather(features, weights, self._symbols[ids])
        return np.asarray(shared / (self._symbol_mass[ids] + 1), np.float32)

    def made_of(self, symbols: Iterable[str], side: slice) -> Ids:
        """The theorems whose left or right side has no symbol but these, and at least one."""
        features = [0, *map(feature, symbols)]
        self._scratch[features] = 1
        first = self.rows[:, side.start]
        ids: Ids = np.flatnonzero((self._scratch[first] > 0) & (first != 0))
        ids = np.compress(self._scratch[self.rows[ids, side]].all(axis=1), ids)
        self._scratch[features] = 0
        return ids

    def rarest(self, ids: Ids, side: slice) -> tuple[store.Rows, Scores]:
        """The rarest symbol on that side of each, and how rare it is."""
        features = self.rows[ids, side]
        chosen = features[np.arange(len(ids)), self._rarity[features].argmax(axis=1)]
        return chosen, self._rarity[chosen]

    def side_mass(self, ids: Ids, side: slice) -> Scores:
        mass: Scores = self._rarity[self.rows[ids, side]].sum(axis=1)
        return mass

    def _overlap(
        self, features: list[int], table: store.Rows, mass: Scores, ids: Ids | None
    ) -> Scores:
        unique = np.unique(np.array(features, np.intp))
        weights = self._rarity[unique]
        if ids is not None:
            table, mass = table[ids], mass[ids]
        shared = self._gather(unique, weights, table)
        return np.asarray(shared / (mass + weights.sum() - shared + 1), np.float32)

    def _gather(self, features: Ids, weights: Scores, table: store.Rows) -> Scores:
        self._scratch[features] = weights
        sums: Scores = self._scratch[table].sum(axis=1)
        self._scratch[features] = 0
        return sums


def best(scores: Scores, count: int) -> Ids:
    """The positions of the highest scores, highest first."""
    top = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return top[np.argsort(-scores[top], kind="stable")]
