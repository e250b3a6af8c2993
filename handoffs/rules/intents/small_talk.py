"""What may come with a status question and leave it plain: courtesy, and remarks about the writer's own day.

A remark is made of a closed vocabulary that has no word for a requirement, so it cannot carry one.
"""

from handoffs.rules.intents.grammar import Phrases, one_of
from handoffs.rules.intents.status_terms import STATUS_TERMS

TERMS = STATUS_TERMS | {
    "occasion": one_of("""
        boarding meetings workshops interviews meeting call calls standup sync presentation lunch coffee holiday
        vacation leave
        days hols errands appointment shift clinic site trip train plane flight airport road desk office phone laptop
        dentist conference workshop weekend break home bed
    """),
    "doing": one_of("""
        asking asked asks chasing chased nagging pestering curious wondering wondered checking following touching
        circling nosy keen eager excited impatient interested away back busy offline travelling traveling sick quiet
        silent catching planning landed woke logged logging popping seeing meet meets hectic manic presenting reporting
        briefing updating talking speaking chatting driving flying commuting nudged waiting rang phoned pinged messaged
        distracted swamped sitting
    """),
    "filler": one_of("""
        am is are was were have has had been being got getting keeps going heading walking stepping running jumping
        about a an the my our me us to in into on at from with of up only all bit little very so again still here there
        gone base starts coming tied stuck between after before ahead soon later
    """),
    "own": """
        <filler> | <occasion> | <doing> | <party> | [for | since | until] <time> | (been | was) (off | out) | out of
        will be | about to (go | walk | head | step | jump | board | join | meet | see | speak | talk)
        for (an update | news) | (about | on) (it | this | <the> <job>) | <occasion> now | day | week | morning
        (asked | rang | phoned) earlier
        (<the> | a) * [*] (meeting | call | review)
    """,
    "says_so": "(you | it) <aux> [still] <cue_word>",
    "remark": """
        (<party> | it | things | <the> [*] | <filler> | about to (go | head | walk)) {<own>} (<occasion> | * (meeting
            & | call) | <doing> | a catch up
            & | asked [about (it | this)] earlier) {<own>}
        <doing> {<own>} | [<people>] (meeting | call | standup | review) [at | in] <time>
    """,
}

_SMALL_TALK = """
    <courtesy> | <remark> | (before | ahead of) (<remark> | <we> (head | log | sign | go) (off | out | home))
    [<party> | it] [<filler>] [<filler>] (want | wants | wanted | need | like | love | thought i would | trying) [to]
        & (know | an update | check in | touch base | follow up | ask | plan my (day | week) | stay in the loop)
    [<we>] (need | have | want | would like | am about) to (update | brief | tell | report [back] to) <party> {<own>}
    what (can | should | shall | do) i (tell | say to) (her | him | them | <party>) | so <we> can (plan | tell <party>)
    [it (has | is)] been <time> | [<we>] (have not | not) (heard | seen) [anything | back | much | an update] [from you]
        & {<own>}
    [i] got in $ | [i [have]] lost track | ^ [please] let <us> know $ | how are you $
    happy (monday | friday) | anyone (there | home)
    no (rush | pressure | hurry | worries | stress | changes) [at all | whatsoever | from <us>] | take your time
    nothing urgent
    [i am] not (urgent | (rushing | chasing | nagging | [trying] to (rush | nag | hurry)) [you]) | me again
    (sorry | hate | do not (mean | want)) to (chase | nag | pester | rush | ask | keep asking | be a (pain | pest)
        & | interrupt | bother | bug | disturb) [you] [again]
    (when | if | whenever) you ((get | have) a (chance | moment | minute | sec | second) | can) | if possible
    at your [earliest] convenience | [a] quick (question | one | q | check [in]) | quickly | briefly | ballpark
    in (short | a nutshell | a sentence | a (line | word) [or two] | plain english) | out of (interest | curiosity)
    <brief> {<brief>} (<digest> | guess | answer | version) (is fine | will do) | by any chance | more or less
    (or | when) (should | shall | can) i check (back | in | again) [later] | thanks for (yesterday | earlier)
    (sorry | apologies) for (chasing | nagging | pestering | asking | the (nudge | chase | silence)) [you] [again]
    and what is not $
    (<the> (page | screen | status | bar) | nothing | it) (has | is | does | seems) [not] [to have] (moved | changed
        & | move | change | updated | showing | happened | happening) [much | anything] [here] [(since | for |
        & in) <time>]
    i (can not | do not) (tell | see) [much | anything | any <news>] [from <the> page | here] [(if | whether) <says_so>]
    (it | things | you) (has | have | <be> | seems | seem | looks) [been | gone] [a bit | very] quiet {<own>}
    [i am | i] [got] back (from | after) [my | a | the] [_] (<occasion> | days off | time off) | (have | are) you $
    (no need to | not asking you to | do not) change (anything | a thing)
    [i] hope (your | the | all | everything | things) [* | morning] <be> [going] (well | good | ok)
    [i have] got (<time> | a (sec | moment)) [spare | free] | lol | but | or what | hmm | then
"""

SMALL_TALK = Phrases(_SMALL_TALK, TERMS)
