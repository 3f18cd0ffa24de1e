"""Damaged files give a result or a WorkbenchError, never anything else."""

import random
from contextlib import suppress

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.files.tables import (
    Choices,
    ReadOptions,
    load_table,
    parse_text,
    plan,
    rows_to_predict,
    to_dataset,
    with_test_rows,
)

SAMPLES = [
    'id,x,colour,k\n1,1.5,red,a\n2,NA,"blue, dark",b\n3,-3,red,a\n4,4e2,red,b\n',
    "Title;;\n;;\nGröße;y;Art\r\n0,5;1;Öl\r\n1.200,5;0;Äpfel\r\n2;1;Öl\r\n",
    "# x y k\n 1 2 0\n 3 4 1\n 5 6 1\n",
    "1\t0\t1\n2\t\t1\t0\n3\t1\t1\n",
    "sky,play\nsun,no\nrain,yes\n",
    "% c\n@relation r\n@attribute 'a x' real\n@attribute y {0,1}\n@attribute k {a,'b c'}\n@data\n"
    "1.5,0,a\n?,1,'b c',{2}\n{0 3, 2 a}\n",
    "x\ty\tk\nc\t0 1\td\n\tmeta\tclass\n1.5\t0\ta\n?\t1\tb\n",
    "C#x,mD#y,cD#k\n1.5,0,a\n2,1,b\n",
    "+1 1:0.5 3:1 # c\n-1 qid:2 2:1\n1 1:2 2:1 3:4\n",
]
SPLINTERS = [
    *(bytes([byte]) for byte in b",;\t \"\n\r\0.#-?0:{}%@'\\\xff\x81"),
    b"\n\n",
    b"inf",
    b"1e308",
    b"sep=",
    b"# ",
]


def mangled(rng):
    raw = bytearray(rng.choice(SAMPLES).encode(rng.choice(["utf-8"] * 4 + ["cp1252", "utf-16"])))
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(raw))
        end = start + rng.choice([0, 0, 1, 1, 5, 1000])
        raw[start:end] = rng.choice(
            [b"", rng.choice(SPLINTERS), rng.choice(SPLINTERS), raw[: rng.randint(0, 20)]]
        )
    return raw


@pytest.mark.sampled("0", "1")
@pytest.mark.parametrize("seed", range(len(SAMPLES)))
def test_mangled_files(tmp_path, seed):
    rng = random.Random(seed)
    first = parse_text(SAMPLES[seed], "first")
    clean = to_dataset(first)
    path = tmp_path / "t.csv"
    read = 0
    for _ in range(200):
        path.write_bytes(mangled(rng))
        options = ReadOptions(
            rng.choice([None] * 6 + [",", " "]), None, rng.choice([None, None, True, False])
        )
        choices = Choices(
            label=rng.choice([None, None, ("1",), ("2", "3")]),
            categorical=rng.choice([(), ("1",)]),
            skip_stray=rng.random() < 0.5,
        )
        try:
            table = load_table(path, options)
        except WorkbenchError:
            continue
        assert len(plan(table).columns) == len(set(table.column_names))
        with suppress(WorkbenchError):
            dataset = to_dataset(table, choices)
            assert len(dataset) + sum(rows for rows, _ in dataset.skipped) == table.row_count
            assert not np.isinf(dataset.values).any()
            read += 1
        with suppress(WorkbenchError):
            assert with_test_rows(clean, table, first).held_out.any()
        with suppress(WorkbenchError):
            assert np.isfinite(rows_to_predict(table, clean, clean.column_names)).all()
    assert read > 20
