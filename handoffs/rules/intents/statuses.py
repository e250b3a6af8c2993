"""Questions about how the task stands, and the small talk around one. grammar.py explains the notation."""

from collections.abc import Sequence

from handoffs.rules.intents.grammar import Phrases, says_only
from handoffs.rules.intents.status_terms import STATUS_TERMS
from handoffs.rules.intents.wording import Clause

_OPEN = """
    how [<aux>] <who> [<aux>] [been] (<going> | go | goes | look | looks | get on) | how goes [<topic>]
    how <be> (<topic> | progress [<going>]) | how are we (on | for) <topic>
    how (far [along | off | away | in | through] | close) [<aux>] [<who>] [<aux>]
        & [got | gotten | get | come | along | off] [(to | from) [being] (<over> | <finish> | the end | a <noun>)]
    (where | whereabouts) [<aux>] <who> [<aux>] [at | up to | stand | stands | standing | got to | gotten to | get to]
    (what | which) (stage | step | phase | point | part | bit | percentage | percent | <noun>) [<over> | of <topic>]
        & [<aux>] [<who>] [<aux>] (at | on | in | up to | <did> | <going> | looking at | <over> | you $)
    (what | who) [else] [<aux>] [<who>] [<aux>] [been] [still]
        & (<going> | <did> [<us>] | <left> | find [out] | happened | being (worked on | done) | busy with
        & | waiting (on | for) | stuck on | looking at | <blocking>)
    what [else] (is | remains) [there] [still] (<left> | new | next | up | cooking)
    what (did | have) i (miss | missed)
    when (should | shall | can) i check (back | in | again) | what (still needs | needs) (doing | to be done)
    what (do you | do we | you) [still] (have [<left>] | know | need to do | need from <us>) | what have you got <left>
    what [<be>] <the> [current | total | latest | running | expected | estimated | remaining | rough]
        & (<news> | <digest> | spend | spending | cost | costs | total | bill | tally | damage | hold up | holdup
        & | delay | score | story | verdict | state | scoop | deal | plan [from here] | next (step | steps) | shortlist
        & | ranking | steps <left> | time <left> | (finish | completion) (time | date) | <best> [<noun>]) [<be> |
        & looking like | at]
    what (does | do | <be>) <topic> (look | looking) like | (what is | why is <topic>) taking so long
    <much> [<think>] [<aux>] [<who> | there] [<aux> | got] [been] [still]
        & (<did> | <left> | <over> | need | take | spend | costing | passing | failing | have) [<us> | <left>]
    how (long | much longer | much [more] time) [<think>] [<aux>] [<who> | there] [<aux> | got | <think>]
        & [going to | likely to | to] [take | need | be | <left> | been <going>] [to <finish>]
        & [(until | before) (<who> [<be>] (<over> | finish | finishes) | <over>
        & | <we> (get | have | see | hear) [<topic> | something])]
    (when | what time | how soon) [<think> | (can | should) <we> expect] [<aux> | should | might] [<who>]
        & [will | might | <be>] [(going | likely | expected | expect | expecting | hoping | due) to | think <who> will
        & | to] (<finish> | <over> | due)
    (when | how soon) (can | should | will | do | might) <we> (expect [to (see | get | have)] | get | see | have)
        & (<topic> | <report> | something | an answer | a <noun> | to hear [back])
    (who | which [<noun> | one] | what) (is | looks | seems | are) [looking | coming out] [like] [the] <best>
        & [<noun> | one]
    (which | what) <noun> [<be>] [still] (<left> | <over> | failing | passing | in the running)
"""
_CLOSED = """
    <be> <who> <state> [<about>] [or (not | [<be> <who>] <state> | (has | did) it (stop | stopped | stalled | finish))]
    (have | has | did) (<who> | anything) [been able to | manage to | managed to | had a chance to] [been]
        & (<did> | find | finish | fix | start | started | begun | get | make | hear [back] | heard [back] | pass
        & | passed | hit | run into | had | come across | encountered | figure out | work out | reproduce | look at |
        & got to the bottom | stalled) [anything [_] | anywhere | much | [any | much]
        & (progress | headway | luck | <snag>) | [any | a] [good] <topic> | what
        & (is causing <topic> | the <noun> is | is wrong | went wrong) | why <topic> [is] _]
    [(is | are) there | do (you | we) have | [have you] got | has there been] (any | anything | something)
        & [new | more | major | early | good | clear | initial | further]
        & (<news> | <snag> | <blocking> | <left> | <best> | findings | results | luck | joy | movement | word | headway
        & | developments | leads | closer | new | yet | to (report | share | show) | so far | happening | interesting |
        & for <us>) [(you can | to) (share | report | show)] [<we> (should | need to) (know [about] | be aware of)]
    any [good | decent | promising | suitable] (options | candidates | quotes | suppliers | replies | responses
        & | answers) [yet | so far] $
    any sign of (a <noun> | a result | <topic> | progress) | is (anything | something) <blocking>
    [do you] need anything [else] from (<us> | (my | our) (side | end)) | do you need anything [else]
    [is there] anything (you need [from <us>] | you are (stuck | waiting | blocked) (on | for) | i should know [about])
    (do (you | we) have | is there) a [clear] (<noun> | <best>) | is there (much | a lot) [more] <left>
    (will | <think>) <who> [will] (be <over> | be (much longer | long)) [[by] <time> | on time | in time]
    <be> <who> going to (be <over> | finish) [[by] <time> | on time | in time]
    (will <who> | <be> <who> going to) (take | be) (much longer | long | a while)
"""
_TERMS = STATUS_TERMS | {"open": _OPEN, "closed": _CLOSED}

_QUESTIONS = """
    [<tell>] (<open> | <closed>) [<about>] [<about>]
    (<asker> | <tell> (if | whether | how | what | when | where)) {<neutral>} <gauge> {<neutral>} [<about>]
        & ($ | please | thanks)
    <tell> (if | whether) (<who> [<aux>] (<state> | <did> [anything | any progress])
        & | there <aux> [been] any (<news> | <snag>)) [<about>]
    [<tell> | <give>] <report> [(on | of | for | about | regarding | re | as to) (<topic> | _ | <open> [<about>]
        & | progress)] [would be (great | good | nice | appreciated | helpful)]
    [<tell> | <give>] <short> <digest> ((on | of) (<open> [<about>] | [<the>] (progress | status | findings | <job>))
        & | so far)
    (<tell> | <give>) [a | an | your] [quick | brief | short | rough] (summary | recap | rundown | estimate | findings)
    [<can_you>] ((update | brief) <us> | fill <us> in | catch <us> up | (bring | get) <us> up to (speed | date))
        & [<about> | on (<open> | <report>)]
    [<we> <be>] (checking [in] | following up | chasing [up]) on (<report> | <topic>) [<about>] | ^ checking in $
    (<over> yet | still (<going> | on it | on track) | getting (anywhere | close)) [<about>]
    (time | budget | work | steps | anything | much) (<left> | spent | used) | found anything [_]
    [total] (spend | cost | costs | spending) (so far | to date | <news>) | (percent | percentage) <over>
    [is there | do you have | any] [an] (estimated | expected) (time | date | completion | finish)
        & [(of | to) <finish> | time | date | <left>]
"""
# "Done." or "Problems." tells; only a question mark makes it ask.
_FRAGMENTS = """
    [you | we | it | everything | all] <state> [<about>] | <snag> | anything | spend | findings | results | timeline
    time to <finish> | (current | total) (spend | cost) | next steps
    (any | anything) {<neutral>} <gauge> {<neutral>} $
    how long | (hit | run into | had | made | found) any (<snag> | progress | headway | <noun>)
"""
_SMALL_TALK = """
    <courtesy> | yet | (so | thus) far | [right] now | today
    at (the (moment | minute) | present | this (point | stage))
    to date | overall | then | there | at all | again | here | lately | in total | (on | at) your (end | side)
    over there
    for <us> | since (<time> | we [last] spoke) | <think> | by (now | any chance) | as of (now | today) | up to now
    [a] quick (question | one | q | check [in]) | quickly | briefly
    in (short | a nutshell | a sentence | plain english)
    out of (interest | curiosity) | ballpark | lol | but | or what | hmm | me again | anyone (there | home)
    this (morning | afternoon)
    [<we> <be>] [only] (curious | wondering | checking [in] | asking | following up | touching base | circling back
        & | being nosy)
    [<we>] (wanted | thought i would) [to] (check in | touch base | follow up)
    (a | an) [rough] (idea | estimate | guess) is fine
    no (rush | pressure | hurry | worries | changes) | not (rushing | chasing | [trying] to rush) [you] | take your time
    (sorry | hate) to (chase | nag | pester | ask | keep asking | be a (pain | pest) | interrupt | bother | bug) [you]
        & [again]
    (when | if | whenever) you (get | have) a (chance | moment | minute | sec | second) | (when | if) you can
    if possible
    at your [earliest] convenience | ^ [please] let <us> know | [<we> would] (like | love | want) to know
    hope all is [going] well
    <party> (<be> (asking | chasing) [<us>] | keeps asking | asked | wants (to know | an update))
        & [for an update | about <topic>]
    <we> (have | have got | <be> (in | going into | heading into)) a (meeting | call) [with <party>]
        & [[at | in | on] <time>]
    <we> <be> (meeting | seeing) [with] <party> [[at | in | on] <time>]
    <we> (need | have | want) to (update | brief | tell | report [back] to) <party> [[at | in | on] <time>]
    (before | for | ahead of) <the> [_ | #] (meeting | call) [[at | in | on] <time>]
    [it (has | is)] been (a while | a (few | couple of) (days | hours) | # (days | hours) | [a bit | very] quiet | ages)
    [<we>] have not heard [anything | back | much] [from you] [in (a while | a bit | days)]
    [<we> [<be>]] [got] back (from (lunch | holiday | vacation | leave) | at my desk | in the office)
    and what (is | has) not $ | happy (monday | friday) | how are you $
"""

_TOLD = Phrases(_QUESTIONS, _TERMS)
_ASKED = Phrases(f"{_QUESTIONS.strip()} | {_FRAGMENTS.strip()}", _TERMS)
_ASIDES = Phrases(_SMALL_TALK, _TERMS)


def asks_for_status(clauses: Sequence[Clause]) -> bool:
    return says_only(((clause.words, _ASKED if clause.asked else _TOLD) for clause in clauses), asides=_ASIDES)
