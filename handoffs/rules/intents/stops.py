"""Plain orders to stop the whole task, and the reasons that may come with one. grammar.py explains the notation."""

from collections.abc import Sequence
from itertools import pairwise

from handoffs.rules.intents.grammar import Phrases, says_only
from handoffs.rules.intents.wording import Clause

_TERMS = {
    "task": """
        (<the> | this whole) [whole | entire | current | running] [supplier | vendor | bug | code | coding] <job>
        task | job | work | run | this [one] | it [all] | everything | the [whole] lot
        all [of] (it | this) | (all | any) [<the>] [further | remaining | ongoing] (work | activity | activities | tasks)
    """,
    "on_it": "(on | with) <task>",
    "now": """
        [right] (now | here | there) | immediately | (right | straight) away | at once | asap | as soon as possible
        completely | entirely | altogether | for good | permanently | forthwith | this (instant | minute | second)
        (effective | with) (immediately | immediate effect) | as of now | in full | where you are | for (me | us)
    """,
    "further": "any (further | more | longer) | further",
    "end": "stop | cancel | abort | halt | terminate | cease | quit | discontinue | abandon",
    "order": """
        <end> [<task> | (work | working | all work) [<on_it>] | running [<task>] | what you are doing | all]
        stop (searching | looking | researching) [<now>] $ | stop [doing] (everything | all this) | stop doing this task
        (end | kill | scrap | axe | bin | can | ditch | nix | scrub | shelve | close [down | out]) <whole>
        (kill | scrap | drop | bin | axe | end) (it [all] | this | everything) | (drop | forget [about]) <the> whole <job>
        drop <the> (task | job | project) | abort [the] mission | cease and desist | (hard | emergency | all) stop
        (shut | close | wind) <task> down | shut down [<task>] | (shut | turn | switch | call) <task> off
        call off <task> | pull the plug [on <task>] | call it (quits | a day) [<on_it>] | stand down [<on_it>]
        down tools [<on_it>] | pack it in | knock it on the head | throw in the towel | give up [on <task>]
        (put | bring | call) (a stop | an end | a halt) [to <task>] | bring <task> to (a stop | an end | a halt | a close)
        (consider | mark | treat) <task> [as] (cancelled | stopped | terminated)
    """,
    "whole": "<the> [whole | entire] [supplier | vendor] <job> | task | job",
    "go_on": """
        (continue | proceed | carry on | go on | keep going) [<further>] [<on_it>] [<further>]
        (continue | keep) working [<on_it>] | work (<further> [<on_it>] | <on_it> <further>)
        (go | take <task>) any further [<on_it>] | do (any (more | further) [work] | anything (else | more | further))
            & [<on_it>]
        (spend | waste | put in) any (more | further) (time | effort) [or money] [<on_it>]
    """,
    "stopping": "(stopping | cancelling | canceling | ending | halting | terminating | aborting) <task>",
    "wish": "<we> (want | need | would like)",
    "thing": """
        <job> | purchase | order | deal | tender | contract | feature | initiative | programme | program | event | move
        plan | plans | procurement | rollout | launch | migration | funding | budget | refit | expansion | product | app
    """,
    "need": "it | this [one] | that | any of (it | this) | <the> [_] (<job> | results | report | quotes | help)",
    "problem": "it | this | that | things | <the> (bug | issue | problem | code | matter | <job>)",
    "seller": "supplier | suppliers | vendor | provider | one | company | firm | contractor | solution | option | quote",
    "when": """
        now | today | yesterday | this (morning | afternoon | week) | last (night | week) | earlier | after all
        in the end | in the meantime | any (more | longer) | at all | for good | altogether | entirely
    """,
    "alone": """
        myself | ourselves | themselves | himself | herself | in house | internally | manually | by hand | elsewhere
        another way | a different way | on (our | my) (own | end | side) | from here | offline | directly
    """,
    "aux": "[<has> | <be> | will] [now] [been | be | being | decided to | going to | got]",
}

_ORDERS = """
    [you (can | may | should | must | need to | have to) [now] | you are (free | ok) to | feel free to | let us | time to
        & | it is time to | we (need | have) to | <wish> [you] to | <party> [<has>] decided to | go ahead and
        & | (i am | we are) (asking | telling) you to | i am writing to (ask you to | request that you) | i said
        & | this is (a | an | my) [formal] (request | instruction | order) to | i am going to (have to | ask you to)]
        & [please] [immediately | completely] [go ahead and] <order>
    <wish> <task> [to be] (stopped | cancelled | ended | halted | terminated | shut down) | <wish> <task> to (stop | end)
    (i am | we are) (<stopping> | pulling the plug [on <task>] | calling <task> off | shutting <task> down)
    (<whole> | this | it) (can | should | must | needs to) (be (stopped | cancelled) | stop)
    (do not [bother to] | [there is] no need [for you] to | you (do not need to | need not | do not have to)) <go_on>
    (do not bother | [there is] no point [in]) (continuing | carrying on | finishing) [<on_it> | <task>]
    no (more | further) work [<on_it>] [[is] (needed | required | necessary)] [<on_it>] [please] [thanks] $
"""
_REQUEST = """
    <could> you [please] [go ahead and] (<order> (<now> | please) | <end> (<task> | (work | working | all work) [<on_it>])
        & | (end | kill | scrap | close) <whole> | shut <task> down | call <task> off | pull the plug [on <task>])
    <could> you please <order> | please <could> you <order> | would you mind <stopping>
    <we> would (be grateful | appreciate it) if you (could | would) [please] <order>
"""
_REASONS = """
    <now> | because | as | since | i am afraid | [it] turns out | urgent | seriously | i mean it | i repeat | for now
    <we> (no longer | do not | will not) [be] (need | want | require | needing) <need> [done] [<when>]
    [(<problem> | <whole>) <be>] (no longer | not) (needed | required | necessary | relevant | wanted | an issue
        & | a priority | going ahead | happening | worth (it | the (money | cost | time | effort))) [<when>]
    (do not | no longer) need <need> [<when>] | [there is] no (more | further) need [for <need>] $
    [[the | this | that | our] [whole | entire] [_] <thing> | it | this] <aux> (cancelled | scrapped | shelved | axed
        & | called off | dropped | abandoned | pulled | canned | killed | withdrawn) [<when>] [by <party>]
    [<the>] [whole] [_] <thing> (is (off | dead | over | gone) | [<has>] (fell | fallen) through) [<when>]
    [<the>] [whole] [_] <thing> <be> (not | no longer) (going ahead | happening) [<when>]
    <party> <aux> (cancelled | scrapped | shelved | axed | pulled | killed | dropped | canned | called off | lost)
        & [it | <the> [whole] [_] <thing> | funding] [<when>]
    <party> <aux> (pulled out | backed out | walked away | said no | moved on) [<when>]
    [<party> <aux>] (found | chosen | chose | picked | selected | hired | signed [a contract] [with] | settled on
        & | gone with | went with | go with | going with | renewed with | renew with | staying with | stay with
        & | sticking with) ((a | an | another | our | the) [current | existing | usual | old | different | local] <seller>
        & | someone [else] | somebody [else] | what we (need | needed)) [<alone>] [<when>]
    <party> <aux> (bought | ordered | purchased | sourced | buy | signed | placed) [it | them | one | the _] [<alone>] [<when>]
    <party> <aux> (made | reached) (a | our | my | the | their) (decision | choice) [<when>] | <we> [have] decided $
    [<party> <aux>] (fixed | solved | sorted | resolved | handled | patched | figured | found) <problem> [out] [<alone>] [<when>]
    <party> <aux> (do | doing | did | done | handle | handling | take | taking | finish | fix | sort | deal with)
        & <problem> [out | over] (<alone> | over) [<alone>] [<when>]
    [<problem>] <aux> [all] (fixed | solved | sorted [out] | resolved | handled | taken care of) [<alone> | by <party>] [<when>]
    (problem | issue | bug) (solved | fixed | resolved) | <problem> (fixed | resolved | sorted) itself [out]
    <we> (<be> not | <be> no longer | will not be | [have] decided not to | do not want to) (going ahead | go ahead
        & | proceeding | proceed | buying | buy | pursuing | pursue | doing | continuing | continue | interested
        & | moving forward | move forward) [[with | in] (<need> | <the> <thing>) | anything] [<when>]
    <party> <aux> (going | go | gone | went) [in] (a different | another) (direction | way | route)
    [<party> [<has>]] changed (my | our | their | his | her) (mind | minds) | change of (plan | plans | heart)
    [our] (plans | priorities | things | circumstances) [have] changed | [<we> <has>] [seen | had] enough $
    that (is | will be) (enough | all | it) [for now] | that will do | enough is enough | <we> [<be>] (done | finished | all set) [here | <on_it>]
    <we> (have | have got | got) (enough | (what | all | everything) <we> (need | needed))
    <we> [<has> | <be>] [run | ran] out of (money | budget | time | funds) | [there is] no (budget | money) [left] [for <need>]
    (it | this) <be> (a waste of (time | money) | (costing | taking) too (much | long) | a duplicate | going nowhere | pointless)
    [<we> | it was | this was] (started | created | opened | submitted | raised | set) [<task>] [up] (by (mistake | accident) | in error)
"""
# After an order, each of these could take it back.
_OPENERS = """
    actually | never mind | forget [about] it | on second (thought | thoughts) | you know what | enough | oops | ugh | whoa
    ^ (no | nope | nah | no need) $ | my (mistake | bad) | but | after (discussion | some thought | careful consideration)
    after (talking | speaking | discussing [it | this] | checking) (with | to) <party> | (bad | good) news | on reflection
"""

_TOLD = Phrases(f"{_ORDERS.strip()}\n{_REQUEST.strip()}", _TERMS)
_ASKED = Phrases(_REQUEST, _TERMS)
_ASIDES = Phrases(f"<courtesy>{_REASONS}", _TERMS)
_BEFORE = Phrases(_OPENERS, _TERMS)


def orders_stop(clauses: Sequence[Clause]) -> bool:
    if any(pair in (("cancel", "stop"), ("abort", "stop")) for clause in clauses for pair in pairwise(clause.words)):
        return False
    cores = ((clause.words, _ASKED if clause.asked else _TOLD) for clause in clauses)
    return says_only(cores, asides=_ASIDES, openers=_BEFORE)
