"""Reads the English files of a subtask, wherever they lie in a folder or an archive."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from tar_bench import Row, Splits
from tar_bench.formats import File, Files, label_reader, shown
from tar_bench_affect.layout import read_sheet
from tar_bench_affect.subtasks import Subtask

SPLITS = ("train", "dev", "test-gold")
EXTRAS = {"intensity": Subtask("EI-reg"), "valence": Subtask("V-reg")}
ESCAPES = {"\\n": "\n", "&amp;": "&", "&lt;": "<", "&gt;": ">"}
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES)))

_parsed: dict[Subtask, tuple[list[bytes], Splits]] = {}


def as_posted(tweet: str) -> str:
    """A tweet with the files' escapes turned back into characters."""
    return ESCAPE.sub(lambda match: ESCAPES[match[0]], tweet).strip()


def read_rows(files: Iterable[File], subtask: Subtask, errors: str = "strict") -> list[Row]:
    """The rated rows. A file's last one holds, as ``probes``, the count of its unrated ones."""
    read_dimension = label_reader(subtask.dimensions)
    rows: dict[str, Row] = {}
    for file in files:
        sheet = read_sheet(file, subtask, errors)
        if not sheet.records:
            raise file.error("holds no rated tweets")
        for record in sheet.records:
            with file.at(record.line):
                dimension, gold = read_dimension(record.dimension), subtask.parse(record.value)
            id = subtask.row_id(dimension, record.id)
            if id in rows:
                raise file.error(f"the id {shown(record.id)} is repeated", record.line)
            emotion = {"emotion": dimension} if subtask.per_emotion else {}
            inputs = {"text": as_posted(record.tweet), **emotion}
            rows[id] = Row(id, inputs, gold, record.id, emotion)
        if sheet.probes:
            rows[id] = replace(rows[id], meta={**rows[id].meta, "probes": sheet.probes})
    return list(rows.values())


def _patterns(subtask: Subtask) -> list[list[str]]:
    return [[subtask.data_pattern(d, split) for d in subtask.dimensions] for split in SPLITS]


def _splits(files: Files, subtask: Subtask) -> Splits:
    files.require(*chain(*_patterns(subtask)))
    train, dev, test = (read_rows(map(files.one, split), subtask) for split in _patterns(subtask))
    return Splits(train, dev, test)


def _splits_of_extra(files: Files, subtask: Subtask) -> Splits:
    """Most of the tasks ask for these, so the same files are parsed once."""
    contents = [files.one(pattern).read() for pattern in chain(*_patterns(subtask))]
    if subtask not in _parsed or _parsed[subtask][0] != contents:
        _parsed[subtask] = contents, _splits(files, subtask)
    return _parsed[subtask][1]


def load(files: Files, name: str) -> Splits:
    """The other regression subtasks' training rows are extras, if their files are there.

    The subtasks share tweets, so the extras leave out any that is in a test set or in this dev.
    """
    own = _splits(files, Subtask(name))
    others = {
        extra: _splits_of_extra(files, subtask)
        for extra, subtask in EXTRAS.items()
        if subtask.name != name and all(map(files.find, chain(*_patterns(subtask))))
    }
    held_out = chain(own.dev, own.test, *(splits.test for splits in others.values()))
    texts = {row.inputs["text"] for row in held_out}
    extras = {
        extra: [
            Row(f"{extra}/{row.id}", dict(row.inputs), row.gold, f"{extra}/{row.unit}")
            for row in splits.train
            if row.inputs["text"] not in texts
        ]
        for extra, splits in others.items()
    }
    return replace(own, extras=extras)
