"""What the workers found in the last run, so that `--watch` searches only for what an edit can have changed."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from verify.engine.options import Options
from verify.engine.outline import Abandoned, Message, Update
from verify.engine.pool import Ended, Pool, Task
from verify.terms import Lemma


class Memory:
    """A task is the same if its lemma, all the lemmas that it may cite, and its limits are. Places do not count."""

    def __init__(self) -> None:
        self._found: dict[Hashable, Ended[Message]] = {}
        self._prefixes: dict[tuple[int, Lemma], int] = {}  # a number for each list of lemmas that was seen

    def run(self, pool: Pool[Message], tasks: Sequence[Task]) -> Iterator[Ended[Message]]:
        """As `pool.run`, for the judge's tasks."""
        keys = self._keys(tasks)
        fresh = [index for index, key in enumerate(keys) if key not in self._found]
        yield from (replace(self._found[key], index=index) for index, key in enumerate(keys) if key in self._found)
        for ended in pool.run([tasks[index] for index in fresh]):
            if not _crashed(ended):
                self._found[keys[fresh[ended.index]]] = ended
            yield replace(ended, index=fresh[ended.index])
        if tasks:  # a file that is broken for a moment should not cost what is known
            self._found = {key: self._found[key] for key in keys if key in self._found}

    def _keys(self, tasks: Sequence[Task]) -> list[Hashable]:
        numbers: dict[int, list[int]] = {}
        keys: list[Hashable] = []
        for task in tasks:
            known, options = cast(tuple[tuple[Lemma, ...], Options], task.context)
            if id(known) not in numbers:
                numbers[id(known)] = list(self._numbered(known))
            keys.append((numbers[id(known)][cast(int, task.argument)], replace(options, exchange=None)))
        return keys

    def _numbered(self, known: Sequence[Lemma]) -> Iterator[int]:
        number = -1
        for lemma in known:
            number = self._prefixes.setdefault((number, _unplaced(lemma)), len(self._prefixes))
            yield number


def _unplaced(lemma: Lemma) -> Lemma:
    hypotheses = tuple(replace(each, source=None) for each in lemma.hypotheses)
    return replace(
        lemma, source=None, hypotheses=hypotheses, steps=tuple(replace(each, source=None) for each in lemma.steps)
    )


def _crashed(ended: Ended[Message]) -> bool:
    return bool(ended.failure) or any(
        isinstance(each, Abandoned) or (isinstance(each, Update) and each.outcome.internal_error)
        for each in ended.values
    )
