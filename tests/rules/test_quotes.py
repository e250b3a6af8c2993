import random

import pytest

from handoffs.rules.quotes import Searchable


def found(text, quote):
    span = Searchable(text).find(quote)
    return span and text[span[0] : span[1]]


@pytest.mark.parametrize(
    ("written", "quote"),
    [
        ("valid until\n1 October", "valid until 1 October"),
        ("valid \t until\r\n\r\nOctober", "  valid\nuntil October\n"),
        ("free deliv-\nery", "free delivery"),
        ("free deliv- \r\n  ery", "free deliv- ery"),
        ("free deliv-\n\nery", "free delivery"),
        ("non-\nrefundable", "non-refundable"),
        ("pre- and post-sale", "pre-\nand post-sale"),
        ("Liefer\xadzeit", "Lieferzeit"),
        ("Liefer\xad\nzeit", "Lieferzeit"),
        ("ﬁnal oﬀer", "final offer"),
        ("the “Basic” plan’s price", 'the "Basic" plan\'s price'),
        ("10–12 days", "10-12 days"),
        ("10 – 12 days", "10-12 days"),
        ("net—not gross", "net-not gross"),
        ("net—not gross", "net -- not gross"),
        ("−5 %", "-5%"),
        ("12\u202f500\xa0EUR", "12 500 EUR"),
        ("500EUR", "500 EUR"),
        ("GROSSE STRASSE", "große Straße"),
        ("İzmir cafe\u0301", "İzmir café"),
        ("Chair | 40 | 312.50", "Chair 40 312.50"),
        ("Chair\t40\t312.50", "| Chair | 40 | 312.50 |"),
        ("Chair | 40 | 312.50", "Chair,40,312.50"),
        ("Chair, oak | 1,250.00", '"Chair, oak","1,250.00"'),
        ("Chair | 40 | 312,50", "Chair;40;312,50"),
        ("Price |\n|:--|--:|\n| Chair", "Price Chair"),
        ("Total:** 12,500 _EUR", "Total: 12,500 EUR"),
        ("Total: 12,500", "**Total:** `12,500`"),
        ("and so on…", "and so on..."),
        ("５００ ＥＵＲ", "500 EUR"),
        ("50 m²", "50 m2"),
    ],
)
def test_typesetting_does_not_hide_a_quotation(written, quote):
    assert found(f"**Straße** ﬁrst: {written} (last)", quote) == written


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        *((f"12{gap}500 EUR", "500 EUR") for gap in ["", ",", ".", " ", "\xa0", "\u202f", "'", "’", ",**", "\u200b"]),
        ("Total 12 500 EUR", "Total 12"),
        ("1 250 500 EUR", "250 500 EUR"),
        ("21 October", "1 October"),
        ("12,500", "12,5"),
        ("12,500", "12,"),
        ("EUR 12.50", "EUR 12"),
        ("125", "12 5"),
        ("12 5", "125"),
        ("1, 5", "1,5"),
        ("12 | 500 EUR", "12 500 EUR"),
        ("12 | 500 EUR", "12,500 EUR"),
        ("Chair 12 500", "Chair,12,500"),
        ("2*3", "23"),
        ("rate .5 %", "5 %"),
        ("balance -500 EUR", "500 EUR"),
        ("balance -€500", "€500"),
        ("balance -€500", "500"),
        ("balance - 500 EUR", "-500 EUR"),
        ("10–12 days", "12 days"),
        ("10-\n12 days", "12 days"),
        ("2026-10-01", "2026-10"),
        ("at 10:30", "at 10"),
        ("1/2 day", "2 day"),
        ("model X500", "500"),
        ("up to 5k", "up to 5"),
        ("1½ days", "1"),
        ("50 m²", "50 m"),
        ("unavailable", "available"),
        ("un-\navailable", "available"),
        ("un-\n\navailable", "available"),
        ("un\xadavailable", "available"),
        ("**un**available", "available"),
        ("non-refundable", "refundable"),
        ("non- refundable", "refundable"),
        ("we can’t", "we can"),
        ("notable", "not able"),
        ("cafe\u0301", "cafe"),
        ("कीमत", "मत"),
        ("二千五百円", "五百円"),
        ("価格は500万円", "価格は500"),
        ("a - b", ""),
        ("a - b", " - "),
        ("", "a"),
    ],
)
def test_part_of_another_figure_or_word_is_no_match(text, quote):
    assert found(text, quote) is None


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("It costs 500 EUR.", "500 EUR"),
        ("It costs EUR 500, net.", "EUR 500"),
        ("Chair | 12 | 500 EUR", "500 EUR"),
        ("Item 1 - 500 EUR", "500 EUR"),
        ("In 2026 500 EUR", "500 EUR"),
        ("40 12.50 500.00 EUR", "500.00 EUR"),
        ("price—delivery included", "delivery included"),
        ("Acme’s offer", "Acme"),
        ("価格は12,500円です", "12,500円"),
        ("納期は三週間です", "三週間"),
    ],
)
def test_neighbours_that_are_not_part_of_it_do_not_matter(text, quote):
    assert found(text, quote) == quote


def test_every_place_is_found_in_order_without_overlap():
    text = Searchable("12 500 EUR, 500 EUR, 500\neur, 500 EUR")
    assert text.find_all("500 EUR", 9) == [(12, 19), (21, 28), (30, 37)]
    assert text.find_all("500 EUR", 2) == [(12, 19), (21, 28)]
    assert text.find_all("500 EUR", 0) == []
    assert Searchable("no no no no no").find_all("no no", 9) == [(0, 5), (6, 11)]


OFFER = """Offer from Example Furniture.
Desk | 10 | 240.00 EUR
Chair | 40 | 325.00 EUR
Lamp | 40 | 31.00 EUR
This offer is valid until 15 November 2026.
The total price is 13 100 EUR
Delivery takes about six full weeks from the order."""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Chair | 40 | 312.50 EUR", "Chair | 40 | 325.00 EUR"),
        ("valid until 1 October 2026", "valid until 15 November 2026"),
        ("The total price is 12,500", "The total price is 13 100"),
        ("Shipping takes six weeks from the order", "Delivery takes about six full weeks from the order"),
        ("lamp 40", "Lamp | 40"),
        ("The warranty lasts for two years.", None),
        ("", None),
    ],
)
def test_the_nearest_passage_is_the_changed_one(old, new):
    span = Searchable(OFFER).nearest(old)
    assert (span and OFFER[span[0] : span[1]]) == new


def test_a_changed_row_is_found_among_thousands_like_it():
    text = "\n".join(f"Part {number} | each | {number * 3}.50 EUR" for number in range(30_000))
    start, end = Searchable(text).nearest("Part 27182 | each | 9.99 EUR")
    assert text[start:end] == "Part 27182 | each | 81546.50 EUR"


def test_any_run_of_whole_words_is_found_however_it_is_wrapped():
    chance = random.Random(1)
    for _ in range(200):
        words = [chance.choice(["ﬁt", "Maß", "12,500", "é", "a\xadb", "7.5", "x-ray"]) + f"q{n}" for n in range(12)]
        pieces = [word + chance.choice([" ", "\n", " | ", "\xa0", "** ", " \r\n"]) for word in words]
        first = chance.randrange(12)
        last = chance.randrange(first, 12)
        expected = len("".join(pieces[:first])), len("".join(pieces[:last]) + words[last])
        assert Searchable("".join(pieces)).find(" ".join(words[first : last + 1]).upper()) == expected


def test_odd_characters_never_give_a_span_outside_the_text():
    chance = random.Random(2)
    for _ in range(1500):
        text, quote = (
            "".join(chance.choices('a1 ,;"-—*|\n\r\x00\xad\u0301¨½…ﷺ\ud800', k=chance.randrange(size)))
            for size in (30, 8)
        )
        searchable = Searchable(text)
        for start, end in filter(None, [*searchable.find_all(quote, 5), searchable.nearest(quote)]):
            assert 0 <= start < end <= len(text)
