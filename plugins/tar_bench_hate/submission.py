"""The plain table of ids and predictions, which here may also hold the makers' class numbers."""

from collections.abc import Iterator, Sequence

from tar_bench import Output, Row
from tar_bench.formats import File, Files, align, label_reader, read_table, shown
from tar_bench_hate.labels import LABELS, NUMBERS


def _entries(
    file: File, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, str, str, str]]:
    """Each line with its id, label and group. The label is in the first column that has one."""
    read_label = label_reader(LABELS, NUMBERS)
    for line, (id, *cells, group) in read_table(file, ["id", *required], [*optional, "group"]):
        with file.at(line):
            if not (cell := next(filter(str.strip, cells), "")):
                raise ValueError(f"there is no label under {' or '.join([*required, *optional])}")
            yield line, id.strip(), read_label(cell), group.strip()


def read(files: Files, gold: Sequence[Row]) -> list[Output]:
    file = files.only("*.csv", "*.tsv")
    return align(file, (entry[:3] for entry in _entries(file, ["prediction"])), gold)


def read_gold(files: Files) -> list[Row]:
    file = files.only("*.csv", "*.tsv")
    rows: dict[str, Row] = {}
    for line, id, label, group in _entries(file, [], ["label", "class", "prediction"]):
        if id in rows:
            raise file.error(f"the id {shown(id)} is repeated", line)
        rows[id] = Row(id, {}, label, group)
    return list(rows.values())
