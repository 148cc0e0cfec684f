"""Small tables to import."""

import csv
import io

import xlsxwriter

GOOD, BAD = "Great café, and the staff were lovely", "It broke after a week – don’t buy it"
LONG = "We are so sorry to hear that, please write to our support team and we will help"
ROWS = [["id", "stars", "review"], ["007", "5", GOOD], ["12345678901234567890", "1", BAD]]


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()
