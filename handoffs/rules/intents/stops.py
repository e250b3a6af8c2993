"""Plain orders to stop the whole task. grammar.py explains the notation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from handoffs.rules.intents.grammar import Phrases, says_only
from handoffs.rules.intents.reasons import ASIDES, OPENERS
from handoffs.rules.intents.statements import Aim, is_plain_reason
from handoffs.rules.intents.wording import Clause

_TERMS = {
    "whole": """
        <the> [whole | entire | current | running | above] [supplier | vendor | bug | code | coding] <job> [<job>]
        <the> (whole | entire) [_] (<job> | process | lot | business) | this _ (task | project)
        task | job | the [whole] lot
    """,
    "task": """
        <whole> | work | run | this [one] | it [all] | everything | all [of] (it | this)
        (all | any) [<the>] [further | remaining | ongoing] (work | activity | activities | tasks | processing)
            & [on (this | it | <whole>)]
    """,
    "on_it": "(on | with) (<task> | this (order | assignment | matter))",
    "now": """
        [right] (now | here | there) | immediately | (right | straight) away | at once | asap | as soon as possible
        completely | entirely | altogether | for good | permanently | forthwith | this (instant | minute | second)
        (effective | with) (immediately | immediate effect) | as of now | in full | where you are | for <us>
        at this (point | stage) | (effective | as of | from) today | straightaway | (fully | totally) | full
            & stop | from here
        today (right away | $)
    """,
    "further": "any (further | more | longer) | further",
    "end": "stop | cancel | abort | halt | terminate | cease | quit | discontinue | abandon",
    "aimed": """
        (stop | cancel | abort | halt | terminate) (the | this) [whole | entire] process
        <end> (<task> | (work | working | all work | the work | your work) [<on_it>] | running [<task>] | all)
        stop (what | whatever | everything) you are doing | stop doing (everything | all this | this task)
        (end | kill | scrap | axe | bin | ditch | nix | scrub | scratch | shelve | withdraw | discard | delete
            & | retire | wind up | close [down | out]) <whole>
        (kill | scrap | bin | axe | end) (it [all] | this [one] | everything)
        (drop | forget [about]) <the> whole <job> | (drop | can) <the> (task | job | project)
        (shut | close | wind) <task> down | shut down [<task>] | (shut | turn | switch | call) <task> off
        call off <task> | pull the plug [on <task>] | (put | bring | call) (a stop | an end | a halt) [to <task>]
        bring <task> to (a stop | an end | a halt)
    """,
    "order": """
        <end> | <aimed> | stop (searching | looking | researching) [<now>] $ | drop (it | this) [<now>] $
        abort [the] mission | cease and desist | ^ (hard | emergency | all) stop $ | call it (quits | a day) [<on_it>]
        (stand down | down tools | give up | throw in the towel) [<on_it>] | pack it in | knock <task> on the head
        (consider | mark | treat) <task> [as] (cancelled | stopped | terminated) | close (it | this) [out] $
    """,
    "go_on": """
        (continue | proceed | carry on | go on | keep going) [<further>] [<on_it> | <whole>] [<further>]
        (continue | keep) working [<on_it>] | work (<further> [<on_it>] | <on_it> <further>)
        (go | take <task>) any further [<on_it>] | do any (more | further) work [<on_it>]
    """,
    "stopping": """
        (stopping | cancelling | canceling | ending | halting | terminating | aborting | scrapping | killing |
            & withdrawing
            & | closing | abandoning | dropping | discontinuing) <task>
        pulling the plug [on <task>] | calling <task> off | shutting <task> down | stopping (here | now)
    """,
    "wish": "<we> (want | need | would like | wish)",
    "lead": """
        you (can | may | should | must | need to | have to) [now] | you are (free | ok) to | feel free to | let us
        [it is] time to | (we (need | have | are going) | <we> (will have | <be> going to have)) to | <wish> you to
        <we> (want | would like | wish) to | <party> [<has>] (decided | agreed) to | we will (now | have to)
        we can (now | all) | i said | best to
        <we> (<be> (asking | telling | instructing) | am going to have to ask | must ask) you to
        <we> <be> writing to [ask you to | ask that you | request that you] | [a] [quick] note to ask you to
        this is (a | an | my) [formal] (request | instruction | order) to
    """,
}

_ORDERS = """
    [<lead>] [please] [do] [immediately | completely] [go ahead and] <order>
    we (can | will) (<aimed> | stop (now | here | there)) | i (need | have | am going) to (cancel | <aimed>)
    <wish> <task> ([to be] (stopped | cancelled | ended | halted | terminated | shut down) | to (stop | end))
    <we> <be> <stopping> | ^ (cancelling | canceling) <task>
    (<whole> | this | it | all work) (can | should | must | needs to | is to) (be (stopped | cancelled) | stop)
    (do not [bother to] | [there is] no need [for you] to | you (do not need to | need not | do not have to)) <go_on>
    do no (more | further) work [<on_it>] | give it up
    (do not bother | [there is] no point [in]) (continuing | carrying on | finishing) [<on_it> | <task>]
    no (more | further) work [<on_it>] [[is] (needed | required | necessary)] [<on_it>] [please] [thanks] $
"""
# A bare "can you stop?" may only ask what is possible.
_REQUESTS = """
    <could> you [please] [possibly] [go ahead and] (<order> (<now> | please) | <aimed>)
    (<could> you please [possibly] | please <could> you) <order> | would you mind <stopping>
    <could> <whole> [please] be (stopped | cancelled) please | (can | could) we please <aimed>
    <we> would (be grateful | appreciate it) if you (could | would) [please] <order>
"""

_TOLD = Phrases(f"({_ORDERS.strip()} | {_REQUESTS.strip()}) [<now>] [please] [<now>]", _TERMS)
_ASKED = Phrases(f"({_REQUESTS.strip()}) [<now>] [please] [<now>]", _TERMS)
_WHOLE_TASK = Phrases(
    """
    (the | this | my | our) [whole | entire] (task | job | project | run | agent) | the (whole | entire) | everything
    all work | altogether | entirely | completely | for good | permanently | (cancel | abort | stop | end | kill) task
    """,
    {},
)
_THE_WORK = Phrases(
    """
    <the> (search | research | comparison | work | request | review | investigation | analysis | evaluation) | it all
    (stop | cease | halt) (work | working | running) | work on this | cancelling this
    (shut | close | call) (it | this) (down | off) | pull the plug | stand down
    """,
    {},
)
_JOINERS = frozenset({"so", "because", "as", "since"})
_NOT_JOINED = frozenset({"far", "much", "soon", "of", "possible", "cancelled", "that", "long"})
_COUNTERMANDS = frozenset({("cancel", "stop"), ("abort", "stop")})


def orders_stop(clauses: Sequence[Clause]) -> bool:
    if any(not _COUNTERMANDS.isdisjoint(pairwise(clause.words)) for clause in clauses):
        return False
    asked = [word for clause in clauses if clause.asked for word in clause.words]
    if asked and not _ASKED.within(asked):
        return False
    return _only_orders(clauses) or _only_orders(_without_reasons(clauses))


def _only_orders(clauses: Sequence[Clause]) -> bool:
    cores = ((clause.words, _ASKED if clause.asked else _TOLD) for clause in clauses)
    return says_only(cores, asides=ASIDES, openers=OPENERS)


def _without_reasons(clauses: Sequence[Clause]) -> list[Clause]:
    parts = [part for clause in clauses for part in _split(clause)]
    orders = [at for at, part in enumerate(parts) if _only_orders([part])]
    if not orders:
        return parts
    aim = max(_aim(parts[at].words) for at in orders)
    # In "the site visit is pointless, cancel it", the order is about the visit.
    first = orders[0] if aim == Aim.UNSAID and "it" in parts[orders[0]].words else 0
    return [
        part
        for at, part in enumerate(parts)
        if at < first or at in orders or part.asked or not is_plain_reason(part.words, aim)
    ]


def _aim(order: Sequence[str]) -> Aim:
    return Aim.NAMED if _WHOLE_TASK.within(order) else Aim.LIKELY if _THE_WORK.within(order) else Aim.UNSAID


def _split(clause: Clause) -> Iterator[Clause]:
    """At the words that join a reason to an order. What follows "because" asks nothing."""
    words, start, asked = clause.words, 0, clause.asked
    for at, word in enumerate(words):
        if word in _JOINERS and at + 1 < len(words) and words[at + 1] not in _NOT_JOINED:
            if at > start:
                yield Clause(words[start:at], asked)
            start, asked = at + 1, asked and word == "so"
    yield Clause(words[start:], asked)
