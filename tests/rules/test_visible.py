import pytest

from handoffs.rules.visible import clip_middle, hides_text, one_line, reveal


@pytest.mark.parametrize("text", ["Größe", "大きさ", "❤\ufe0f", "👩\u200d💻", "می\u200cخواهم"])
def test_ordinary_writing_is_left_alone(text):
    assert (one_line(text), hides_text(text)) == (text, False)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u200db", r"a\u200db"),
        ("❤\ufe0f\ufe0f", "❤\ufe0f" + r"\ufe0f"),
        ("界\u200d\u200d界", r"界\u200d\u200d界"),
        ("a\u3164b", r"a\u3164b"),
        ("a\u2028b", r"a\u2028b"),
        ("\ufeffa", r"\ufeffa"),
    ],
)
def test_what_a_reader_could_miss_is_written_out(text, shown):
    assert (one_line(text), hides_text(text)) == (shown, True)


def test_a_line_break_is_escaped_on_one_line_kept_on_a_page_and_no_finding():
    assert (one_line("a\r\n\tb"), reveal("a\n\u202eb"), hides_text("a\r\n\tb")) == (r"a\r\n\tb", "a\n\\u202eb", False)


def test_clipping_keeps_both_ends_and_counts_the_middle():
    assert clip_middle("a" * 100 + "z" * 100, 80) == f"{'a' * 10}\n[180 characters left out]\n{'z' * 10}"
