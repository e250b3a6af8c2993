"""A reason in the writer's own words. No list holds every reason, so it is judged by its shape and by what it lacks."""

from collections.abc import Sequence
from enum import IntEnum

from handoffs.rules.intents.grammar import Phrases, one_of
from handoffs.rules.intents.reasons import TERMS
from handoffs.rules.intents.vocabulary import CHANGE_WORDS, PART_WORDS

# These make an order conditional, doubtful, reported, postponed or withdrawn, or give another.
_UNSETTLING = CHANGE_WORDS | one_of("""
    if unless until when whenever once before while provided assuming otherwise case depends depending but however
    though although or then whether maybe perhaps probably possibly might may should could would sure unsure wonder
    wondering thinking tempted guess suppose feel hope wish almost nearly kidding joking joke jk haha psych sike mean
    meant disregard scratch back say says said saying wrote write written told tell tells heard reads typed sent word
    button sign note message opposite stop cancel abort halt quit continue carry keep keeps resume restart again still
    pause hold wait temporary temporarily moment minute later soon tomorrow tonight monday tuesday wednesday thursday
    friday saturday sunday noon midnight shouted yelled you your please let what why how who which
""")
# After a bare "stop", any of these may be the start of a correction.
_CORRECTING = PART_WORDS | one_of("""
    budget requirement requirements spec specs brief list format currency new now will from under over less more fewer
    has needs too wrong incorrect mistake error typo missing missed forgot outdated old changed moved updated looking
    using including out
""")
_NEGATIONS = one_of("not no never nobody")
_WISHES = one_of("need needs want wants")
_TERMS: dict[str, str | frozenset[str]] = {
    "tensed": """
        <be> | have | has | had | will | do | does | did | can | no longer | % | got | went | found | bought |
            & sold | fell
        chose | ran | took | made | came | lost | won | met | left | gave | put | froze | withdrew | gone | set | shut
    """,
    "someone": "i | we | they | he | she | it | this | that | there | <party> | [<the> | a | an] (_ | it) [_] [_]",
}
_OPENING = Phrases(
    """
    ^ (<someone> <tensed> | (% | found | got | bought | went | ran | lost | sold | chose | gone) (_ | it | with | out))
    """,
    _TERMS,
)
# Said of the task as a whole, these words correct nothing.
_IDIOMS = Phrases(
    """
    (pulled | backed | ran | run | sorted | figured | worked | turns | turned) out | (changed | changing) (my |
        & our) mind
    has (% | been | gone | _) | will not | (is | are) over $ | too (expensive | slow | late | costly | much)
    """,
    {},
)
# Somebody has ended the need for the work, or met it another way.
_CLOSURE = Phrases(
    """
    ^ [<party> | <the> _ | (a | an) _] {<be> | <has> | been | all | now | got} (
        & bought | sold | signed | hired | ordered | purchased | sourced | renewed | donated | fixed | solved | sorted
        & | resolved | merged | merging | closing | relocating | pivoted | (voted | decided | advised) against
        & | decided not to | gave up on | found the (bug | cause | answer) | (withdrawn | withdrew | cancelled
        & | dropped | scrapped | shelved | rejected) <the> <venture>)
    ^ (<party> | it | this | [<the>] [_] <venture>) {<be> | <has> | been | got | being} (<ended> | withdrawn | cut) $
    ^ [<the>] (grant | loan | matter | po | <venture>) {<be> | <has> | been} (fell through | closed | withdrawn) $
    (myself | ourselves | himself | herself | themselves | elsewhere | in house | internally) $
    ^ (i | we) {_ | <be> | <has> | do | not | no | need | it | this | them} (any more | any longer | after all) $
    """,
    TERMS,
)
_HEARSAY = Phrases("<party> (says | said | tells me | told me) [that]", {})
_UNDOING = Phrases("(not | never) [been | be] (cancelled | stopped | over | dead | off | done | finished)", {})
_VERDICTS = Phrases(
    """
    ^ ([way | far] too (expensive | slow | late | costly) | duplicate of {_ | task | i | it}) $
    ^ this is not (working | helping) [out] [for (us | me)] $
    """,
    {},
)


class Aim(IntEnum):
    """How plainly an order is about the whole task. The plainer it is, the less its reason has to show."""

    UNSAID = 0  # "stop"
    LIKELY = 1  # "stop the search"
    NAMED = 2  # "cancel the task"


def is_plain_reason(words: Sequence[str], aim: Aim) -> bool:
    """Whether the words state a fact that leaves an order to stop as it is."""
    if _VERDICTS.within(words):
        return True
    # Somebody's word for a fact is still a fact. Their word for an order is not an order, and has no subject.
    words = words[max(_HEARSAY.ends(words, {0}), default=0) :]
    if not _OPENING.within(words) or _UNDOING.within(words) or not _UNSETTLING.isdisjoint(words):
        return False
    wishes = any(word in _WISHES and _NEGATIONS.isdisjoint(words[:at]) for at, word in enumerate(words))
    if wishes or not all(word.isalnum() for word in words):
        return False
    return aim == Aim.NAMED or (not _may_correct(words) and (aim == Aim.LIKELY or _CLOSURE.within(words)))


def _may_correct(words: Sequence[str]) -> bool:
    idioms = {at for start in range(len(words)) for end in _IDIOMS.ends(words, {start}) for at in range(start, end)}
    singled_out = any(not word.isalpha() or (len(word) == 1 and word not in ("a", "i")) for word in words)
    return singled_out or any(word in _CORRECTING and at not in idioms for at, word in enumerate(words))
