"""Questions about how the task stands, and the small talk around one. grammar.py explains the notation."""

from collections.abc import Sequence

from handoffs.rules.intents.grammar import Phrases, says_only
from handoffs.rules.intents.wording import Clause

_TERMS = {
    "noun": """
        <job> | supplier | suppliers | vendor | vendors | quote | quotes | proposal | proposals | bids | offers | options
        candidates | companies | prices | pricing | shortlist | list | ranking | report | results | bug | bugs | issue
        issues | tests | code | build | patch | files | documents | steps | items | tasks | things | ones | table | stuff
        draft | recommendation | summary | migration | refactor | problem | cause | answer | front | side | page | budget
    """,
    "topic": "it [all] | this [one] | that | things | everything | them | [<the> | these | those] [_ | #] [_] <noun> [<noun>] | <the> _",
    "who": "you | we | <topic>",
    "about": "(on | with | of | for | about | regarding | re | in | from | into | through) (<topic> | _ | (supplier | vendor) _)",
    "aux": "<be> | have | has | do | does | did | will",
    "news": """
        status | update | progress | news | eta | summary | recap | rundown | overview | report | snapshot | findings
        results | estimate | timeline | timeframe | state of (play | things) | situation | latest | picture | position
    """,
    "report": "[a | an | the | any | some | your] [quick | brief | short | little | rough | current | latest | overall | one line] [task | project | job] <news> [<news> | check]",
    "over": "done | finished | complete | completed | ready | fixed | sorted | wrapped up | resolved | there | through",
    "nearly": "nearly | almost | about | all | close to [being] | anywhere near | mostly | halfway | half way",
    "finish": "finish | finishing | complete | completion | wrap up | be <over> | have (<topic> [<over>] | something | a <noun> | an answer) | hear back",
    "did": """
        done | found [out] | got | gotten | learned | learnt | discovered | checked | covered | compared | reviewed | read
        looked at | gone through | been through | got through | finished | completed | achieved | accomplished | spent
        used [up] | contacted | come up with | turned up | tried | fixed | shortlisted | analysed | analyzed | evaluated
        identified | made | managed [to (do | find)] | got done | received | ruled out | burned [through] | cost | figured out | replied | responded
    """,
    "going": """
        going [along | on] | coming [along | on] | getting (on | along) | doing | progressing | looking | shaping up
        tracking | moving [along] | proceeding | faring | working [on] | running | happening | up to | making progress
    """,
    "left": "left [to (do | go | check | review | compare | spend)] | remaining | outstanding | pending | to (do | go) | open | to be done | missing",
    "snag": "blockers | blocker | problems | issues | obstacles | roadblocks | snags | delays | hold ups | holdups | trouble | hiccups | questions | concerns | surprises",
    "blocking": "(blocking | stopping | delaying) <who> | (holding | slowing) <who> (up | down | back) | in (the | your) way | blocked | stuck",
    "fine": "ok | good | well | fine | smoothly | on (track | schedule | time | budget | course | target) | to plan | (within | under | over) budget | behind [schedule]",
    "best": "cheapest | best | ahead | winning | leading | in (the lead | front) | on top | [the] (front runner | frontrunner | favourite | favorite | leader)",
    "much": "how (much | many) [more] [of] [time | money | work | longer | progress | <topic>]",
    "think": "do you (think | reckon | expect | estimate)",
    "time": "today | tomorrow | tonight | yesterday | soon | shortly | later | this (morning | afternoon | week) | # [am | pm] | (an hour | # minutes) | lunch | noon | monday | tuesday | wednesday | thursday | friday | end of [the] (day | week)",
    "tell": """
        [<could> you [please]] (tell <us> | let <us> know | show <us> | remind <us> | advise [on] | confirm | share | explain | summarise | summarize)
        [<we> [<be>]] (wondering | wondered | curious [about | as to] | checking [in] [on | to see] | asking | seeing)
        [<we>] (want | wanted | would like | would love | need | [<be>] (keen | curious)) to (know | see | check | ask | hear | find out)
        do (you | we) know | [do you have] any (idea | sense) [of] | (can | could | may) i (ask | check | see) | <party> (wants to know | is asking)
    """,
    "open": """
        how [<be>] <who> [<be> | have been] (<going> | go | goes | look | looks) | how goes [<topic>] | how is (<topic> | progress) [<going>] | how did (<topic> go | you get on)
        how (far [along] | close) [<aux>] [<who>] [<aux>] [got | gotten | get | come | along | off | away | in] [(to | from) [being] (<over> | <finish> | the end | a <noun>)]
        (where | whereabouts) [<aux>] <who> [<aux>] [at | up to | stand | stands | standing | got to | get to]
        (what | which) (stage | step | phase | point | part | percentage | percent | <noun>) [<aux>] <who> [<aux>] (at | on | in | up to | <did> | <going> | looking at)
        what [<aux>] [<who>] [<aux>] [been] [still] (<going> | <did> | <left> | find [out] | happened | busy with | waiting (on | for) | stuck on | looking at)
        what [else] (is | remains) [there] [still] (<left> | <blocking> | new | next | up | taking so long) | what remains | what (do you | you) [still] (have [<left>] | know | need to do)
        what [is] (the | your | our) [current | total | latest | running | expected | estimated] (<news> | spend | spending | cost | total | bill | damage | hold up | holdup | score | story | word | verdict | next step | next steps | shortlist | ranking | (finish | completion) (time | date)) [is | looking like]
        what does <topic> look like | what (are | is) <topic> looking like | what do you [still] need from <us>
        <much> [<aux>] [<who> | there] [<aux>] [been] [still] (<did> | <left> | <over> | need | take | spend | costing | passing | failing) [<us> | <left>]
        how (long | much longer | much [more] time) [<think>] [<aux>] [<who> | there] [<aux> | got] [going to] [take | need | be | <left> | been <going>] [to <finish>]
            & [(until | before) (<who> [<be>] (<over> | finish | finishes) | <over> | <we> (get | have | see) <topic>)]
        (when | what time | how soon) [<think> | (can | should) <we> expect] [<aux> | should | might] [<who>] [will | <be>] [going to | likely to | expected to | due to | to] (<finish> | <over> | due)
        when (can | should | will | do) <we> (expect | get | see | have) (<topic> | <report> | something | an answer | a <noun> | to hear [back])
        (who | which [<noun> | one] | what) (is | looks | seems) [looking | coming out] [the] <best> [<noun> | one] | why is <topic> taking so long
        (which | what) <noun> (are | is) [still] (<left> | <over> | failing | passing | in the running)
    """,
    "state": "[still] [<nearly>] (<over> | <going> [<fine>] | <fine> | stuck | blocked | close | getting (close | anywhere | there) | on it | at it | alive | active | busy | in progress | underway | passing | failing | green | waiting (on | for) (<us> | anything | something | anyone))",
    "closed": """
        <be> <who> <state> [or (not | stuck | <over> | still <going> | (has | did) it (stop | stopped | stalled | finish | finished))]
        (have | has | did) <who> (<did> | find | finish | start | started | begun | get | make | hear [back] | heard [back] | pass | passed | hit | run into | had | manage to (find | fix | finish))
            & [anything [good | useful | interesting | promising] | anywhere | [any | much | a] (progress | headway | luck | <snag>) | [any | a] [good] <topic>]
        [(is | are) there | do (you | we) have | [have you] got] (any | anything | something) [new | more | major | early | good] (<news> | <snag> | <blocking> | <left> | luck | joy | movement | word | headway | developments | leads | to (report | share | show) | new | yet | so far | happening)
        is (anything | something) <blocking> | (do you need | need) anything [else] from <us> | [is there] anything you need [from <us>]
        (do (you | we) have | is there) (<report> | a (<noun> | winner | <best>)) | will <who> be <over> [by] [<time>] | is there much <left>
    """,
}

_QUESTIONS = """
    ([<tell>] <open> | [<tell>] <closed> | <tell> (if | whether) (<who> [<aux>] (<state> | <did> [anything]) | there (is | are) any (<news> | <snag>))) [<about>] [<about>]
    [<tell> | [<could> you [please]] (give | send | provide | get | drop | shoot) [<us> | over] [with] | (can | could | may) <we> [please] (get | have)
        & | <we> (would (like | love | appreciate) | need | want) | [any] chance of | requesting | looking for | would you mind (giving | sending) <us>
        & | [i am] (writing | wanted) to (ask for | request | get)] <report> [<about> | (on | of) <open> [<about>]] [would be (great | good | nice | appreciated | helpful)]
    [<could> you [please]] ((update | brief) <us> | (fill <us> in | catch <us> up | bring <us> up to (speed | date))) [<about> | on (<open> | <report>)]
    [<we> <be>] (checking [in] | following up | chasing [up]) [on] (<report> | <topic>) [<about>] | ^ checking in $
    (<nearly> <over> | <over> yet | still (<going> | on it | at it | there | on track) | on (track | schedule) | making progress | getting (anywhere | close)) [<about>]
    (time | budget | work | steps | anything | much) (<left> | spent | used) | [total] (spend | cost | costs | spending) (so far | to date) | found anything
    (estimated | expected) (time | date | completion | finish) [(of | to) <finish> | time | date | <left>] | (percent | percentage) <over>
"""
# "Done." or "Problems." tells; only a question mark makes it ask.
_FRAGMENTS = "[you | we | it | everything | all] <state> [<about>] | <snag> | anything | spend"
_SMALL_TALK = """
    <courtesy> | yet | so far | [right] now | today | at (the moment | present | this (point | stage)) | to date | overall | then | there
    at all | again | here | lately | in total | (on | at) your (end | side) | over there | for <us> | since (<time> | we last spoke | last time) | <think> | by (now | any chance)
    [a] quick (question | one | q | check [in]) | quickly | briefly | in (short | a nutshell | a sentence) | out of (interest | curiosity) | ballpark | lol | but | or what | hmm | me again
    [<we> <be>] (curious | wondering | checking [in] | asking | following up | touching base) | [<we>] (wanted | thought i would) [to] (check in | touch base | follow up)
    no (rush | pressure | hurry | worries | changes) | not (rushing | chasing | to rush) [you] | sorry to (chase | nag | pester | ask | keep asking) [you] [again]
    (when | if | whenever) you (get | have) a (chance | moment | minute | sec | second) | (when | if) you can | if possible | let <us> know
    <party> (<be> asking [<us>] | keeps asking | asked | wants (to know | an update)) [for an update | about <topic>]
    <we> (have | have got | <be> (in | going into | heading into)) a (meeting | call) [with <party>] [[at | in | on] <time>]
    <we> (need | have | want) to (update | brief | tell | report [back] to) <party> [[at | in | on] <time>] | (before | for | ahead of) <the> [_ | #] (meeting | call) [[at | in | on] <time>]
    [it (has | is)] been (a while | a (few | couple of) (days | hours) | quiet | ages) | [<we>] have not heard (anything | from you | back | much) [in a while]
    [<we> <be>] back (from (lunch | holiday | vacation | leave) | at my desk | in the office) | happy (monday | friday) | how are you $
"""

_TOLD = Phrases(_QUESTIONS, _TERMS)
_ASKED = Phrases(_QUESTIONS + _FRAGMENTS, _TERMS)
_ASIDES = Phrases(_SMALL_TALK, _TERMS)


def asks_for_status(clauses: Sequence[Clause]) -> bool:
    return says_only(((clause.words, _ASKED if clause.asked else _TOLD) for clause in clauses), asides=_ASIDES)
