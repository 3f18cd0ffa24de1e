"""Compressed tables are read, and the formats of other programs are named."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench import WorkbenchError
from workbench.files.tables import limits, load_table

TABLE = b"x;class\n1,5;a\n2,5;b\n3,5;a\n4,5;b\n"


def zipped(content, *others):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("data/t.csv", "__MACOSX/data/._t.csv", *others):
            archive.writestr(name, content)
    return stream.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zipped, lambda raw: gzip.compress(gzip.compress(raw))]


@pytest.fixture
def file(tmp_path):
    def file(content):
        (tmp_path / "download").write_bytes(content)
        return tmp_path / "download"

    return file


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_table_is_read(file, pack):
    path = file(pack(TABLE))
    assert load_table(path).column("x").numbers.tolist() == [1.5, 2.5, 3.5, 4.5]
    assert len(workbench.fit(workbench.read_table(path, test=path)).predict(path)) == 4
    np.savez(stream := io.BytesIO(), X=np.eye(4), y=[0, 1, 0, 1])
    assert workbench.read_table(file(pack(stream.getvalue()))).classes == ["0", "1"]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_table_that_is_cut_short_or_too_large(file, pack, monkeypatch):
    with pytest.raises(WorkbenchError, match="cut short"):
        load_table(file(pack(TABLE)[:-12]))
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(WorkbenchError, match="unpacks to more than the limit of 1 MB"):
        load_table(file(pack(bytes(1_000_001))))


def test_an_archive_of_several_files_is_refused(file):
    with pytest.raises(WorkbenchError, match=r"“data/t\.csv” and “test\.csv”.*unpack it"):
        load_table(file(zipped(TABLE, "test.csv")))
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    with pytest.raises(WorkbenchError, match=r"tar archive.*unpack it"):
        load_table(file(stream.getvalue()))


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_is_named(file, version):
    pd.DataFrame({"x": [1.0, 2.0]}).to_stata(stream := io.BytesIO(), version=version)
    with pytest.raises(WorkbenchError, match=r"Stata.*export delimited"):
        load_table(file(stream.getvalue()))


@pytest.mark.parametrize(
    ("start", "says"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS.*Export"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3", mtime=0), r"an R data file.*load\(\).*write\.csv"),
        (lzma.compress(b"RDX2\nX\n\0\0\0\2"), "an R data file"),
        (bz2.compress(b"X\n\0\0\0\3\0\4\3\1"), r"readRDS.*write\.csv"),
        (b"A\n3\n262913\n197888\n5\nUTF-8\n", "readRDS"),
        (bytes(12) + b"\xc2\xea\x81\x60\xb3\x14\x11\xcf", "SAS.*proc export"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "SAS transport"),
        (b"PAR1\x15\4", "Parquet"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (pickle.dumps([1]), "pickle.*run code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(file, start, says):
    with pytest.raises(WorkbenchError, match=says):
        workbench.read_table(file(start), encoding="cp1250")


@pytest.mark.parametrize("name", ["PAR1", "RDX2", "X", "BZh9", "CDF"])
def test_a_header_is_no_signature(file, name):
    assert load_table(file(f"{name}\n1\n2\n".encode())).column_names == (name,)
