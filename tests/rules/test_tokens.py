import pytest
from hypothesis import given

from handoffs.rules.tokens import estimate_tokens
from tests.support.briefs import texts

# Each with the higher of two real counts: by the tokenizers of GPT-2 and of SmolLM2.
COUNTED = {
    "prose": ("The invoice export holds every row of the saved sample, and its columns stay as they are.", 19),
    "code": ('for invoice in payload.get("items", []): total += Decimal(invoice["total"])', 22),
    "JSON": ('{"id": 1041, "at": "2027-03-01T09:00:00Z", "total": "212.00", "paid": true}', 50),
    "numbers": ("1041 20270301 3912 88 7 1234567890", 34),
    "a hash": ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", 59),
    "a UUID": ("3f2b8c1e-9d47-4a06-b5e3-71c0d8a94f62", 36),
    "Chinese": ("导出的文件应当包含样本中的每一行。", 30),
    "Japanese": ("エクスポートにはサンプルの全ての行が含まれます。", 40),
    "Korean": ("내보낸 파일에는 샘플의 모든 행이 들어 있습니다.", 58),
    "Russian": ("Экспорт содержит все строки образца.", 42),
    "German": ("Die Rechnungsübersicht enthält sämtliche Zeilen der gespeicherten Stichprobe.", 32),
    "emoji": ("🚧🧪🔥🙂", 11),
}


@pytest.mark.parametrize("sort", COUNTED)
def test_the_estimate_is_at_least_a_real_count_and_under_twice_that(sort):
    text, real = COUNTED[sort]

    assert real <= estimate_tokens(text) < 2 * real


@given(texts, texts)
def test_a_text_costs_what_its_lines_cost(first, second):
    assert estimate_tokens(f"{first}\n{second}") == estimate_tokens(f"{first}\n") + estimate_tokens(second)
