from hypothesis import given, settings
from hypothesis import strategies as st

from handoffs.rules.search.folding import fold
from handoffs.rules.search.query import Query
from handoffs.rules.search.terms import terms_of

TEXTS = st.text("abßÉe\u0301ﬁ19 \n-_'\"猫がｶﾞ한🎉\u00a8\u3000İ", min_size=1, max_size=40)


@settings(max_examples=300)
@given(TEXTS, st.integers(0, 40), st.integers(1, 8))
def test_the_index_never_rules_out_a_text_that_matches(text, start, length):
    words = text[start % len(text) :][:length]
    if fold(words).split() and (query := Query(words)).matches(text):
        assert all(any(term.startswith(wanted) for term in terms_of(text)) for wanted in query.terms)
        assert "".join(piece for piece, _ in query.excerpt(text)) == text


def test_an_excerpt_marks_each_word_as_it_was_written():
    text = f"{'ﬁller ' * 100}Die Straße zum Cafe\u0301, job-421 und JOB-42. {'x ' * 200}"
    pieces = Query("strasse café job-42").excerpt(text)
    assert [piece for piece, marked in pieces if marked] == ["Straße", "Cafe\u0301", "JOB-42"]
    assert (pieces[0], pieces[-1], sum(len(piece) for piece, _ in pieces)) == (("…", False), ("…", False), 182)


def test_words_that_overlap_are_shown_once():
    assert Query("export/re reader").excerpt("export/reader.py") == [
        ("export/re", True),
        ("ader", True),
        (".py", False),
    ]
