"""Questions about how the task stands. grammar.py explains the notation.

A status question has the shape of a question or of a request to be told, harmless words and a cue that it is about
progress. The shape has few places for a verb, so an order or a statement that runs on after it does not fit. An unknown
word may name the topic, and then the cue must be a strong one.
"""

from collections.abc import Sequence

from handoffs.rules.intents.grammar import Phrases, says_only
from handoffs.rules.intents.loose_questions import asks_how_it_goes, follows_up, is_own_news
from handoffs.rules.intents.small_talk import SMALL_TALK
from handoffs.rules.intents.status_terms import STATUS_TERMS, all_known
from handoffs.rules.intents.wording import Clause

_TERMS = STATUS_TERMS | {
    "says": "[<subject>] [<aux> | will] [still] [<verb>]",
    "rest": """
        {<harmless> | (<wh> [<word>] [<word>] | think | reckon | expect | say | until | before | since | know if
            & | out why) <says>
            & | (anything | something) [else] <subject> (<aux> | need) | or [not | <aux> | did <subject> <verb>]}
    """,
    "inverted": """
        do you (think | reckon | expect) <says>
        (do | does | did | will) <subject> [still] <verb> | did <subject> * | (might | should) (it | this) (take | be)
        (it | this | that) (might | should | may | will) (take | be) | would you say | (can | should) <we> expect
    """,
    "open": """
        (<wh> | (which | what) *) {<harmless>} [<aux> | <inverted> | [will] <verb>]
        (how many | which | what) [<word> | *] have you (changed | added | removed | dropped | skipped | translated)
        (when | how soon) (<aux> | <inverted>)
        why (<aux> <subject> | the) [still] (taking | been (on | at | stuck) | on | stuck | stalled | stopped |
            & blocked | delay | hold up | so slow)
    """,
    # "Have it ready" and "will you get it done" are orders.
    "closed": """
        <be> | am i | has | have (you | we | they | there | any | things) | (do | does) <subject> [still] <verb>
        did <subject> (<verb> | *) | will <subject> (be | finish | take | need | (make | meet | hit) the deadline)
        any | anything
        do you (think | reckon | expect) <says> | anything <word> <verb> | have <name> (been | come | %)
        have the (tests | checks | searches) finished
    """,
    # "Tell me when it is done" asks for a message later.
    "indirect": """
        <open> | if <subject> (<aux> | % | will [<verb>] | need) | whether <says>
        when <subject> (will [<verb>] | expect | think | reckon)
    """,
    "can_you": """
        <could> you [please] [possibly | be able to | be so kind as to]
        [<we> <be>] wondering (if | whether) you (could | can)
        <we> would (be grateful | appreciate it) if you could | any chance you (could | can) | [would | do] you mind
    """,
    "wish": """
        [<party>] [only] ([would] (want | wants | wanted | like | love | need | appreciate) | thought i would
            & | [<be> | (would | should) be] (keen | curious | writing | looking | hoping | grateful | trying |
            & interested))
    """,
    "tell": """
        [<can_you>] ((tell | telling | show | remind) <us> | (let | letting) <us> know | advise | confirm | share
            & | explain | outline | summarise | summarize | sum up | recap | report | (talk | walk | run
            & | take) <us> through)
        (<wish> to | (can | could | may) i) (know | see | check [in] | ask | hear | find out | understand | enquire)
        [<party> [<be> | keeps]] (wondering | wondered | curious | asking | asked | seeing | checking [in] [to see])
        do (you | we) know | [do you have] any (idea | sense) [of]
    """,
    "give": """
        [<can_you>] (give | giving | send | sending | provide | get | drop | shoot | ping) [<us> | over] [with]
        (can | could | may) <we> [please] (get | have) | <wish> [for | to (get | have | request)] | [any] chance of
        requesting | time for | [<we> <be>] after
    """,
    "on": "on | of | for | about | regarding | re | as to | with",
    "topic": "<on> (<indirect> <rest> | [<the>] (<news> | <job> | it | this | things) | * [*] | <name> [<word>])",
    "update": """
        [<tell> | <give>] {<brief>} <news> [<news> | <digest>]
        (<tell> | <give>) {<brief>} (recap | rundown) [of (today | yesterday)]
        [<can_you>] ((update | brief) <us> | fill <us> in | catch <us> up | (bring | get) <us> up to (speed | date))
        got (a | an | any) <news> | (<tell> | <give>) (a | an) (quick | brief | short) summary
        [<we> <be>] ((checking [in] | following up | chasing [up]) on (<name> | it | this | things) | ^ checking in $)
    """,
}

_QUESTIONS = """
    ([<tell> [<on>]] <open> | <closed> | <tell> [<on>] <indirect>) <rest>
    [<tell> | <give>] {<brief>} <digest> (([<on>] <indirect> | <on> {<brief>} <cue>) <rest> | so far)
    [<can_you>] confirm [that] (it | you | <name>) <aux> still <rest>
    <tell> (the | your) {<brief>} (state | position | situation | stage | progress | findings) <rest>
    (still (going | running | working | on it) | found anything | getting (anywhere | close)) <rest>
    [<give>] [<count> | one | a | a few | a couple of] (line | lines | words | sentences) <on> <indirect> <rest>
    (did you manage | have you (managed | been able)) to (open | read | access | get into) <rest>
    (done | finished | ready) yet | (spend | cost | costs | spending) (so far | to date)
    (time | budget) (left | remaining) $
"""
_UPDATES = """
    where (we | you | it | things) at | how (it | things) going | what you (got | doing | found) [so far]
    <update> [<topic>] [<topic>] [so far | to date | [right] now | today | <for_meeting>]
        & [would be (great | good | nice | appreciated | helpful)]
"""
# "Done." or "Problems." tells; only a question mark makes it ask.
_FRAGMENTS = """
    ^ [<courtesy>] [<subject> | all] [still] ([<word>] <cue> | on | within | under | ok | good | fine | next
        & | timeline | (made | hit | had | got | found) any | still) <rest>
"""
# Up to a question mark there is little room for a second request, so two unknown words may pass.
_WITH_STRAYS = "([<tell>] <open> | <closed> | <tell> <indirect>) <rest> (* | %) <rest> [(* | %) <rest>] $"

_CUE = Phrases("<cue>", _TERMS)
_WEAK_CUE = Phrases("<weak_cue>", _TERMS)
_UPDATE = Phrases(_UPDATES, _TERMS)
_SUGGESTIONS = Phrases(
    """
    (how | what) (about | a) | way to | think (of | about) | (it time | ok | fine | best | idea) to
    we (done | finished) (with | here) | will you finish {_ | it | this | today} please
    do <we> [still] need | do i | have to be | who (started | stopped) | any (point | reason | good $) | good idea
    does (this | it) work | how you got the | (ok | fine | happy) with the | the news $
    my (message | note | email | file)
    how (long | far) is the (warranty | guarantee | contract | lease | _ from) | looked (at | into) % yet
    (left | budget | money) for (a | an) | (want | need) progress $
    """,
    {},
)


def _has_cue(words: Sequence[str]) -> bool:
    return (_WEAK_CUE if all_known(words) else _CUE).within(words)


class _StatusQuestions(Phrases):
    def ends(self, words: Sequence[str], starts: set[int]) -> set[int]:
        found = _UPDATE.ends(words, starts)
        for start in starts:
            found |= {end for end in super().ends(words, {start}) - found if _has_cue(words[start:end])}
        return found


_TOLD = _StatusQuestions(_QUESTIONS, _TERMS)
_ASKED = _StatusQuestions(f"{_QUESTIONS.strip()} | {_FRAGMENTS} | {_WITH_STRAYS}", _TERMS)


def _announces_news(clauses: Sequence[Clause]) -> bool:
    """As in "Update: the client is away"."""
    return len(clauses) > 1 and clauses[0] == Clause(("update",), asked=False) and len(clauses[1].words) > 1


def asks_for_status(clauses: Sequence[Clause]) -> bool:
    if _announces_news(clauses) or any(_SUGGESTIONS.within(clause.words) for clause in clauses):
        return False
    return _only_questions(clauses) or _only_questions([plain for clause in clauses for plain in _plainly(clause)])


def _only_questions(clauses: Sequence[Clause]) -> bool:
    return says_only(((clause.words, _ASKED if clause.asked else _TOLD) for clause in clauses), asides=SMALL_TALK)


def _plainly(clause: Clause) -> list[Clause]:
    """What a clause in free words comes to: the plainest status question, or nothing."""
    if asks_how_it_goes(clause.words, asked=clause.asked):
        return [Clause(("status",), asked=True)]
    return [] if is_own_news(clause.words) or (clause.asked and follows_up(clause.words)) else [clause]
