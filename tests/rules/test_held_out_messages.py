"""The rules for messages, on a made-up, model-labelled set that they were not tuned on.

Do not add its misses to the rules: it would then measure nothing. If you must, replace it with a new set.
"""

from collections import Counter
from pathlib import Path

from handoffs.rules.intents import intent_of


def test_no_false_stop_and_nine_in_ten_plain_messages_recognised():
    lines = Path(__file__).with_name("held_out_messages.tsv").read_text(encoding="utf-8").splitlines()
    judged = [(label, intent_of(text), text) for label, text in (line.split("\t") for line in lines)]
    written = Counter(label for label, _, _ in judged)
    recognised = Counter(label for label, intent, _ in judged if intent == label)

    assert written == dict.fromkeys(("stop", "status", "change", "unclear"), 75)
    assert [text for label, intent, text in judged if intent in ("stop", "status") and intent != label] == []
    assert min(recognised[label] / written[label] for label in ("stop", "status")) >= 0.9
