"""Status questions, and remarks beside them, in words that no list holds: judged by their shape and what they lack."""

from collections.abc import Sequence

from handoffs.rules.intents.grammar import Phrases, one_of
from handoffs.rules.intents.small_talk import TERMS
from handoffs.rules.intents.status_terms import all_known
from handoffs.rules.intents.vocabulary import PART_WORDS, hints_at_change

_LONGEST = 16  # words
# They hint at a change as verbs and particles do, but no question about progress can do without them.
_EVERYDAY = one_of("up in out think gone went update updated longer made making off down as say right quick")
_UNSETTLING = one_of("""
    not no never but unless until also want wants need needs needed must should could would can may might
    stop cancel end because by now new please let keep why
""")
_OPENING = """
    ^ [<courtesy> | or | and] ((how | what | where | which | who | when) | <be> | has | have (you | we | they |
        & there | any)
        & | did | does | do (you | we) (have | know | think | reckon) | will (it | this | that | the | we) |
        & any | anything
        & | anyone | (have you | you) (got | had))
"""
_QUESTION = Phrases(_OPENING, TERMS)
_REQUEST = Phrases(
    """
    ^ [<courtesy>] ([<we> <be>] (wondering | curious | wondered | checking) (if | whether | how | what | where)
        & [(you | it) (would | had)]
        & | [<could> you] [please] (advise | report | (tell | show) <us> | let <us> know) (on | of | how | what | where)
        & | what (can | should | do) i tell
        & | ((<could> | may) i [please] (have | get | ask for) | <we> (would | should) (like | love | be grateful for))
        & {<brief>} (<news> | estimate))
    """,
    TERMS,
)
_PROGRESS = Phrases(
    """
    <news> | headway | started | begun | finished | ready | stuck | stalled | remaining | outstanding | so far
    (getting | got) (on | anywhere | to $) | how (long (will | until | to | left) | far (along | have)) | (held
        & | holding) [you | it | things] up | position
    (coming | moving) along | (comes | is) next | (more | much | lot | left) to (do | go) | on (track | schedule)
    (tests | checks) (pass | passed | passing) | it work $ | same step | up to $
    """,
    TERMS,
)
_SECOND_SENTENCE = Phrases(
    "_ (i | we) (<be> | have | will) _ _ | (and | then) (_ | get | send | check | put) (the | it | a)", TERMS
)
_OWN_DAY = Phrases(
    "^ (i | got | been | back | %) {<filler> | _ | #} (<occasion> | <doing>) | ^ % (in | at) <time> $", TERMS
)
_ABOUT_THE_TASK = PART_WORDS | one_of("you it budget supplier suppliers vendor vendors")


def asks_how_it_goes(words: Sequence[str], *, asked: bool) -> bool:
    lead = _REQUEST.ends(words, {0})
    if not (lead or (asked and _QUESTION.within(words))):
        return False
    rest = words[max(lead, default=0) :]
    return _is_harmless(rest) and _PROGRESS.within(words) and not _SECOND_SENTENCE.within(rest)


def follows_up(words: Sequence[str]) -> bool:
    """As "do you have one?" does."""
    return (
        _QUESTION.within(words) and len(words) <= 5 and all_known(set(words) - {"do", "have"}) and _is_harmless(words)
    )


def is_own_news(words: Sequence[str]) -> bool:
    return (
        _OWN_DAY.within(words) and _ABOUT_THE_TASK.isdisjoint(words) and _is_harmless([w for w in words if w != "rush"])
    )


def _is_harmless(words: Sequence[str]) -> bool:
    telling = [word for word in words if word not in _EVERYDAY]
    if len(words) > _LONGEST or not _UNSETTLING.isdisjoint(telling):
        return False
    return all(word.isalpha() or (word.isdigit() and len(word) <= 2) for word in words) and not any(
        map(hints_at_change, telling)
    )
