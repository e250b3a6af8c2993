"""The messages are made up and model-labelled."""

import pytest

from handoffs.rules.intents import LONGEST_PLAIN_MESSAGE, Intent, intent_of
from handoffs.rules.intents.grammar import Phrases

STOPS = [
    "stop",
    "Abort abort abort",
    "Scrap the whole thing, the client pulled out",
    "Please wrap this up and stop, we're done.",
    "Right, that'll do. Stop there.",
    "Let's not continue with this. Please stop.",
    "Let's just leave it there and stop.",
    "Cancel task",
    "Pls stop this task asap",
    "nvm stop",
    "I want to stop the task.",
    "STOP IT",
    "Enough. Stop.",
    "Actually, cancel this. We're not moving offices after all.",
    "Kill the job",
    "Hi, we've decided to put this project on the shelf. Please stop.",
    "STOP NOW PLEASE",
    "Axe it.",
    "Stop - no longer required",
    "cancel it thanks",
    "Pull the plug, we're out of budget.",
    "I think we're done here. Please stop.",
    "Please stop now.",
    "Dear all,\nPlease halt this work. Our priorities have changed.\nMany thanks,\nIvo",
    "Please cease all activity.",
    "Just stop it.",
    "Abort this, please.",
    "Okay stop everything.",
    "just quit",
    "We want to cancel the task.",
    "We don’t need this anymore, you can stop.",
    "ＳＴＯＰ",
    "Stop the search, we've had the printers donated.",
    "The landlord sold the building so you can stop.",
    "Cancel the whole task. The second quote was accepted by our trustees.",
]
STATUS_QUESTIONS = [
    "status?",
    "How much have we spent so far?",
    "How much of the budget is left?",
    "What has this cost us so far?",
    "How many are left to check?",
    "Are you waiting on me for anything?",
    "Any front runners yet?",
    "Hello? Anyone there? Any progress?",
    "Hi! Hope you're well. Any chance of an update?",
    "Do we have a winner yet?",
    "Who's cheapest so far?",
    "What's the status on the vendor comparison?",
    "What are you up to?",
    "Is it going to take much longer?",
    "how much time is left",
    "How long do you need?",
    "Any luck with the bug?",
    "Have you got a shortlist yet?",
    "Got an update?",
    "any news??",
    "Which vendor is looking best at the moment?",
    "Is there much more to do?",
    "Is it still in progress?",
    "Got any results?",
    "UPDATE PLEASE",
    "Thanks for the work so far! How much is left?",
    "Can you tell me what's left?",
    "I'd like a status update.",
    "How are the quotes looking?",
    "Give me the headlines so far.",
    "I've a board meeting tomorrow. Where do things stand?",
    "My director keeps chasing me. Do we have anything to show yet?",
    "Been in workshops all day, what's new?",
    "How are you getting on with the contracts?",
    "Did the overnight run produce anything?",
    "When do you reckon it'll be done?",
    "Which files have you changed so far?",
    "Has it stopped or is it still running?",
    "Just got in from the lunch rush, any news on the fish suppliers?",
    "My director is asking for an ETA. Do you have one?",
    "I was wondering whether you'd made any headway.",
]
DOUBTFUL = [
    "don't stop",
    "should we stop?",
    "stop if it costs more than 5k",
    '"stop"',
    "> stop",
    "stop 😂",
    "no stop",
    "cancel that",
    "cancel X",
    "cancel the stop",
    "can you stop?",
    "Stop for now",
    "Stop - Acme",
    "Stop. Actually, never mind.",
    "Stop. Thanks. Just Kidding",
    "No, need to continue",
    "we don't want it stop",
    "We don't need the hard stop",
    "Stop, we don't need the warranty",
    "Stop, we're not buying from Acme",
    "Stop, the project is not cancelled",
    "Stop. The order was cancelled?",
    "The site visit is pointless, cancel it.",
    "Stop. Supplier B has gone bust.",
    "Stop, I gave you the wrong brief.",
    "Stop. We have a new address.",
    "Stop. Those are last year's figures.",
    "Stop the task. That is what my colleague would say.",
    "Cancel the task. I take that back.",
    "Cancel everything. I didn't mean that.",
    "Stop the task, I need a summary first.",
    "Stop everything. We'll pick it up on Monday.",
    "Stop, the room is smaller than I thought.",
    "Stop. We already tried that.",
    "Stop. The printers are colour not mono.",
    "Stop. We don't need colour.",
    "Stop, Northgate has pulled out.",
    "Stop and tell me what you have",
    "Status? If nothing, stop.",
    "any update on quotes avoid china",
    "Give me the results in euros",
    "Thanks for the update",
    "When it is ready let me know",
    "Done.",
    "hows it going i need it today",
    "status the deadline is friday",
    "how is it going the budget doubled",
    "How's it going? The meeting is on Tuesday now.",
    "Progress? My boss is asking for it today.",
    "Status? Boss is asking about the warranty.",
    "Any news? Keep chasing the client.",
    "Progress? Call me.",
    "Update: the client has gone quiet.",
    "Have it ready by noon.",
    "Can you get it done by Friday?",
    "Is there any way to get it done today?",
    "Have you checked the warranty?",
    "Are you including delivery so far?",
    "How about the cheapest one?",
    "Do we still need this?",
    "Find out how much delivery costs.",
    "Give me an update every morning.",
    "Let me know if you get stuck.",
    "I have a meeting at three.",
    "Good progress so far",
    "Any news on dropping the warranty?",
    "Is it ready to be sent as a spreadsheet instead?",
    "Could I have it ready by noon?",
    "I'd like it finished today.",
    "I've moved the meeting. Any news?",
]
CHANGES = [
    "stop using supplier B",
    "how is it going? also, make it cheaper",
    "Stop, the budget is now 8k",
    "Please stop sending updates",
    "How's it going? Please exclude Acme.",
]


@pytest.mark.parametrize("text", STOPS)
def test_a_plain_order_stops(text):
    assert intent_of(text) is Intent.STOP


@pytest.mark.parametrize("text", STATUS_QUESTIONS)
def test_a_plain_question_asks_for_status(text):
    assert intent_of(text) is Intent.STATUS


@pytest.mark.parametrize("text", DOUBTFUL)
def test_a_doubtful_message_is_left_to_a_person(text):
    assert intent_of(text) in (Intent.CHANGE, Intent.UNCLEAR)


@pytest.mark.parametrize("text", CHANGES)
def test_a_new_requirement_is_a_change(text):
    assert intent_of(text) is Intent.CHANGE


@pytest.mark.parametrize("text", ["", " \n", "???", "👍", "thanks", "\x00\ud800", "停止"])
def test_a_message_without_a_known_request_is_unclear(text):
    assert intent_of(text) is Intent.UNCLEAR


@pytest.mark.parametrize("rider", ["{} if it costs more than 5k", "{} Also add Acme.", "Don't {}", 'She wrote "{}"'])
def test_a_rider_makes_no_plain_message_count(rider):
    plain = (Intent.STOP, Intent.STATUS)
    assert [text for text in STOPS + STATUS_QUESTIONS if intent_of(rider.format(text)) in plain] == []


def test_a_long_message_is_never_plain_but_is_read_to_its_end():
    longest = "stop. " * LONGEST_PLAIN_MESSAGE
    messages = [longest, longest + "stop", "well " * 3_990 + "make it cheaper"]
    assert [intent_of(text) for text in messages] == [Intent.STOP, Intent.UNCLEAR, Intent.CHANGE]


@pytest.mark.parametrize("notation", ["(stop", "stop]", "[stop)"])
def test_a_phrase_with_unbalanced_brackets_is_refused(notation):
    with pytest.raises(ValueError, match="unbalanced brackets"):
        Phrases(notation, {}).ends(["stop"], {0})
