import gzip
import random

import pytest

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.text import decode

WESTERN = "Goal: the café’s export — “größer” than 5 €\nNext: ação\n"
JAPANESE = "目標: 請求書のエクスポートを修正する。\n制約: 出力の列は変更しないでください。\n"
CHINESE = "目标：修复发票导出的问题。\n约束：不要修改输出的列，也不要写入数据库。\n"
RUSSIAN = "Цель: исправить выгрузку счетов.\nНельзя менять столбцы и писать в базу данных.\n"


@pytest.mark.parametrize("text", [WESTERN, JAPANESE, CHINESE, RUSSIAN])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_or_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "cp1252"),
        ("«É…» ———", "cp1252"),
        (JAPANESE, "cp932"),
        (CHINESE, "gb18030"),
        (RUSSIAN, "cp1251"),
    ],
)
def test_legacy_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_windows_line_appended_to_utf8_spoils_neither():
    assert decode(JAPANESE.encode() + "café".encode("cp1252")) == JAPANESE + "café"


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\r\r\n", "\u2028"])
def test_line_ends_become_line_feeds(newline):
    assert decode(WESTERN.replace("\n", newline).encode()) == WESTERN


def test_what_terminals_and_editors_add_is_removed():
    assert decode("\x1b[1;32mGoal:\x1b[0m\xa0cafe\u0301\x1a".encode()) == "Goal: café"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\xff\xfe", "is empty"),
        (b"%PDF-1.7\n1 0 obj", "a PDF document"),
        (b"PK\x03\x04\x14\x00word/document.xml", r"a Word document \(DOCX\)"),
        (b"PK\x03\x04\x14\x00note.md", "a ZIP archive"),
        (b"\x89PNG\r\n\x1a\n", "a PNG image"),
        (b"{\\rtf1\\ansi Goal}", "an RTF document"),
        (gzip.compress(b"Goal: x"), "a gzip archive"),
        (bytes(64), "binary data"),
        (bytes(range(256)) * 8, "binary data"),
        (random.Random(1).randbytes(4096), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        decode(data)
