"""Names the formats that are not read, and says how to get a table out of each."""

import re

from workbench.core.errors import WorkbenchError

_HEAD = 1_024
_UNPACK = "unpack it, and open the table in it"
_FROM_SAS = "in SAS, export it with proc export and dbms=csv"
_FROM_SPSS = "in SPSS, choose File > Export > CSV Data"
_WRITE_CSV = 'write.csv(table, "data.csv", row.names = FALSE)'
_TO_CSV = '.to_csv("data.csv", index=False)'
# How a file starts, what it is, and what to do.
_FORMATS = (
    (
        rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01\x00",
        "a Stata data file",
        "in Stata, export it as CSV with: export delimited data.csv",
    ),
    (rb"\$FL[23]", "an SPSS data file", _FROM_SPSS),
    (rb".{40}ASCII SPSS PORT FILE|.{456,480}SPSSPORT", "an SPSS portable file", _FROM_SPSS),
    (rb"RD[ABX][23]\r?\n[ABX]\r?\n", "an R data file", f"in R, load() it and export it with {_WRITE_CSV}"),
    (
        rb"X\n\x00\x00\x00[\x02\x03]|B\n[\x02\x03]\x00\x00\x00|A\r?\n[23]\r?\n\d{6}\r?\n(131840|197888)\r?\n",
        "an R data file (RDS)",
        f"in R, read it with readRDS() and export it with {_WRITE_CSV}",
    ),
    (rb"\x00{12}\xc2\xea\x81[\x60\x63]", "a SAS data file", _FROM_SAS),
    (rb"HEADER RECORD\*{7}LIB|\*\*COMPRESSED\*\* ", "a SAS transport file", _FROM_SAS),
    (rb"PAR1\x15", "a Parquet file", f"export it with pandas.read_parquet(…){_TO_CSV}"),
    (
        rb"ARROW1\x00\x00|FEA1\x00",
        "a Feather (Arrow) file",
        f"export it with pandas.read_feather(…){_TO_CSV}",
    ),
    (rb"\x89HDF\r\n", "an HDF5 file", "export the table as CSV, or the arrays with numpy.savez"),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", "export the table as CSV"),
    (rb"SQLite format 3\x00", "an SQLite database", "export the table as CSV"),
    (rb"\x00\x01\x00\x00Standard (Jet|ACE) DB", "an Access database", "export the table as .xlsx or CSV"),
    (
        rb"\x80[\x02-\x05]",
        "a Python pickle",
        "loading it could run code, so export the table as CSV, or the arrays with numpy.savez",
    ),
    (rb"%PDF-\d", "a PDF document", "copy the table into a spreadsheet, and save that as CSV"),
    (rb".{257}ustar(\x00|  \x00)", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", _UNPACK),
    (rb"\x1f\x9d", "compressed with Unix compress", _UNPACK),
)


def refuse_foreign(raw: bytes, name: str) -> None:
    for start, kind, advice in _FORMATS:
        if re.match(start, raw[:_HEAD], re.DOTALL):
            raise WorkbenchError(f"“{name}” is {kind}, which cannot be read; {advice}.")
