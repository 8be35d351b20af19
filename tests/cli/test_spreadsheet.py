"""A cell of text is still text in a spreadsheet."""

import csv

import pytest

from sokoban.cli.writing.tables import csv_row


@pytest.mark.parametrize("text", ["=1+A1", " +a", "-a", "@SUM(A1)", "007", "1e5", "2024-01-02"])
def test_what_would_be_computed_gets_an_apostrophe(text):
    assert next(csv.reader([csv_row([text])])) == [f"'{text}"]


def test_other_cells_are_kept():
    cells = ['a;"b",c', "./1.out", "\t=1\n", 3, -0.5, None]
    assert csv_row(cells) == r'"a;""b"",c","./1.out","\t=1\n",3,-0.5,""'
