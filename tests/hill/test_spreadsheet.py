import csv
import io

import pytest

from hill.spreadsheet import csv_bytes


def read_back(cell):
    text = csv_bytes(["x", "y"], [[cell, 0]]).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))[1][0]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", '"=1', "\uff1d1"])
def test_a_formula_becomes_text(text):
    assert read_back(text) == "'" + text


@pytest.mark.parametrize("separator", ";\t\r\n")
def test_a_formula_after_another_separator_becomes_text(separator):
    assert read_back(f"Imp{separator}=1") == f"Imp{separator}'=1"


@pytest.mark.parametrize("cell", ["00123", 'Imp, "the" first', "Zoë", "a-b=c", -1.5, 3])
def test_other_cells_are_kept(cell):
    assert read_back(cell) == str(cell)


def test_control_characters_hide_no_formula():
    assert read_back("\x00=1") == "' =1"


@pytest.mark.parametrize("name", ["Imp", "Zoë"])
def test_the_byte_order_mark_does_not_depend_on_the_data(name):
    assert csv_bytes(["name"], [[name]]) == f"\ufeffname\r\n{name}\r\n".encode()
