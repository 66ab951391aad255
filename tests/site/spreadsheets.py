"""Reads an .xlsx download."""

import csv
import io
from datetime import datetime

import openpyxl

from tests.site.conftest import download


def sheet_of(body):
    return openpyxl.load_workbook(io.BytesIO(body)).active


def text_of(response):
    """A page as it is, and a workbook's cells."""
    body = response.getvalue()
    return str(list(sheet_of(body).values)) if body.startswith(b"PK") else body.decode()


def typed(text):
    """What a cell of a CSV stands for."""
    for parse in int, float, lambda text: datetime.fromisoformat(text).replace(tzinfo=None):
        try:
            return parse(text)
        except ValueError:
            continue
    return {"": None, "True": True, "False": False}.get(text, text.removeprefix("'"))


def assert_offers_both(phone, page, path):
    assert f'href="{path}.xlsx"' in phone.get(page).text
    response = phone.get(f"{path}.xlsx")
    assert response["Content-Disposition"].endswith('.xlsx"')
    rows = list(csv.reader(download(phone, f"{path}.csv").splitlines()))
    assert len(rows) > 1
    assert list(sheet_of(response.getvalue()).values) == [tuple(map(typed, row)) for row in rows]
