"""What may come with an order to stop and leave it plain: reasons why the whole task is over, and parting words.

News about one supplier or one requirement is missing on purpose, since it may call for a change instead.
"""

from handoffs.rules.intents.grammar import Phrases

TERMS = {
    "venture": """
        <job> | purchase | tender | feature | initiative | programme | program | event | move | procurement | rollout
        launch | migration | funding | budget | refit | expansion | product | app | site | ticket | relocation
        renovation | upgrade | conference | release | rfp | rfq | idea | plan | purchasing | plans | spending | spend
        purchases | office | system | module | service | trip | party | campaign | lease
    """,
    "it": """
        it | this [one] | everything | [<the>] [whole | entire] [~] [~] <venture> | [<the>] (order | deal | contract)
    """,
    "need": """
        <it> | that | them | these | any of (it | this) | you | anything [else | more | further]
        (<the> | any) (quotes | help | results) | <the> (report | shortlist | answer)
    """,
    "goods": "(<the> | a | any | new) [~] [~] ~",
    # Without a break, "we don't want it stop" would read as a reason and an order.
    "break": "$ | so | please | thanks | because | any (more | longer) | now | after all | at all",
    "closing": """
        <ended> | elsewhere | ourselves | myself | internally | on the (shelf | back burner) | redundant | unnecessary
    """,
    "neutral": """
        <closing> | <venture> | <people> | <the> | <has> | <be> | a | an | it | them | all | whole | been | being | will
        be | to | of | on | in | for | by | up | out | now | put | decided | going | got | get | getting | made | do
        doing | done | buy | buying | handle | sort | went | ended | has | since | apparently | entirely | yesterday
        today | morning
    """,
    "outcome": """
        <ended> [<it>] | (postpone | cancel | shelve | scrap | abandon | drop | close) <it> [<tail>] | <alone>
        (sorted | solved | resolved | covered | handled) [it] [out] | (took | taken | taking | take) care of it
    """,
    "need_verb": "need | needs | want | wants | require | needing | have a need for",
    "words": "~ [~] [~] [~]",
    "problem": "it | this [one] | that | things | everything | [<the>] (bug | issue | problem | code | matter | <job>)",
    "seller": """
        supplier | suppliers | vendor | provider | one | company | firm | solution | option | quote | workaround
    """,
    "someone": """
        <party> | ~ | someone [else | (on | in | from) <the> ~]
        (our | my | the | a | another | one of (our | the)) [~] [~] ~
    """,
    "aux": """
        [<has> | <be> | will] [now] [been | be | being | [have] decided to | going to | got | ended up | managed to]
    """,
    "tail": """
        now | today | yesterday | this (morning | afternoon | week | year | quarter) | last (night | week) | earlier
        after all | in the (end | meantime) | any (more | longer) | at all | for good | altogether | entirely | anyway
        indefinitely | (for the | until next) (year | quarter) | (by | with) <party> | (on | at) (our | my) (end | side)
        (for | at | in | on | by | through | via | due to) (<words> | <us> | this (year | quarter)) | with us
    """,
    "alone": """
        myself | ourselves | themselves | himself | herself | in house | internally | manually | by hand | elsewhere
        another way | a different way | on (our | my) own | from here | offline | directly | locally | somewhere else
    """,
    "ended": """
        cancelled | scrapped | shelved | axed | called off | dropped | abandoned | pulled | canned | killed | binned
        postponed | frozen | froze | closed | shut down | rejected | vetoed | put on ice | discontinued | lost
        suspended | superseded | overtaken | replaced | retired | deprecated | decommissioned | descoped | ended
        put on hold | turned down | declined | deprioritised | deprioritized | withdrew
    """,
}

_NO_NEED = """
    [<party>] (no longer | do not | does not | will not) [be] <need_verb> <need> [done | fixed] <break>
    <party> no longer <need_verb> <goods> <break>
    <party> (do not | will not) [be] <need_verb> [<goods>] (any more | after all)
    [(<problem> | <it>) (<be> | will)] (no longer | not) [be]
        & (needed | required | necessary | relevant | wanted | useful | (an | a) (issue | problem | priority)
        & | going ahead | happening | worth (it | continuing | pursuing | the _))
    [there is] no (more | further) need [for <need>] $ | [there is] no need (for <need> <break> | any more | now $)
    no point $
    (the | our) (need | requirement) [for it] has gone [away]
    <we> (have | have got | got) ((our | my | the) answer | enough [information | info | quotes]
        & | (what | all | everything) <we> (need | needed))
    [<we> <has>] (seen | had) enough
    (that | this) (is | will be) (enough | all | it | plenty | everything) [<we> (need | needed)] | that will do
    enough is enough
    [i think] <we> [<be>] (done | finished | all set | all good | sorted) [here | with <it>] | <we> <be> good
    ^ enough $
"""
_CALLED_OFF = """
    (<party> | <it>) <aux> [got] [it | them] (<outcome> | {~ | it | them} <alone>)
        & [(from | for | by | at | on | in) {~ | this | us}] $
    (<party> | <it>) {<neutral>} <closing> {<neutral>} $
    <it> (<be> not | did not get) (approved | signed off | funded)
    <party> (did not | will not | has not | refused to) (approve | approved | fund | sign off [on]) <it> $
    <we> did not get (approval | sign off | the (funding | budget | go ahead))
    <we> made a mistake (setting | creating) <it> [up]
    <party> (<be> | <has>) [been] (told | asked) to (cancel | drop it) $
    <party> (wants | want) it (stopped | cancelled)
    (<the> | the whole) [~] (tender | funding | project | budget | rfp | rfq) <aux> withdrawn
    <it> <aux> (<ended> | off | dead | over | gone | fell through | fallen through | moot | obsolete)
    <party> <aux> ((<ended> | cancel | scrap | shelve | drop | cancelling | scrapping | removing | retiring | replacing
        & | dropping | shelving) <it> | cancelled | pulled out | backed out | walked away | said no | moved on
        & | pulled the plug [on <it>])
    [<party>] ([<be>] (not | no longer) | will not [be] | [<has>] decided not to | <be> not going to
        & | (do not | no longer) (want | wish) to) ((go | going) ahead | proceed | proceeding | buy | buying | pursue |
        & pursuing | do | doing | continue | continuing | moving | interested | (move | moving) forward | switch |
        & switching | changing | replacing | purchasing | looking) [[with | in | for]
        & (<need> | <goods> | suppliers | vendors | offices | premises)] [<tail>] <break>
    <party> <aux> (put | announced | imposed) a [spending | budget | purchasing] freeze
    there is a [spending | budget] freeze
    let us not (continue | bother | go ahead | proceed) [with <it>] | <we> <be> not (bothering | going to bother)
    <party> [<has>] decided against (<need> | <goods>)
    <party> [<has>] (had a (rethink | change of heart) | reconsidered)
    <party> <aux> (going | go | gone | went) [in] (a different | another) _
    [<party> [<has>]] changed (my | our | their | his | her) (mind | minds) | change of (plan | plans | heart)
    [our | the] (plans | priorities | things | circumstances) [have] (changed | shifted)
    there has been a change of (plan | plans)
    <we> [<has> | <be>] [run | ran] out of (money | budget | time | funds)
    [there is | <we> have] no [more] (budget | money | funding) [left] [for <need>]
    (it | this) <be> ([a] waste of (time | money) | (costing | taking) [way | far] too (much | long) | going nowhere
        & | a (duplicate | mistake) [<job> | of (another | the other | an earlier) (<job> | one)] | pointless | too late
        & | not working out)
    duplicate <job> | ^ duplicate $
    [<we> | <it> was] (started | created | opened | submitted | raised | set | sent | launched | kicked) [<it>]
        & [up | off] (by (mistake | accident) | in error | twice)
    <we> (started | opened | created) the wrong (<job> | one)
    ^ wrong (task | project | job) [entirely] $ | <problem> (turned | turns) out to be (<words> | nothing) |
        & [it was a] false alarm
"""
_SETTLED = """
    <party> <aux> (found | chosen | chose | picked | selected | hired | signed [a (contract | deal)] [with]
        & | (settled | decided) on | (go | going | gone | went | renew | renewing | renewed | stay | staying | stick
        & | sticking) with | keep | keeping | awarded (it | the contract) to) ((a | an | another | our |
        & the) [~] <seller> | (someone | somebody) [else] | one
        & | what <we> (need | needed | wanted | <be> (looking for | after)) | the incumbent) [<alone>]
    (found | went with | gone with | going with | signed with | picked) (someone [else] | one | (a | another) <seller>)
        & [<alone>]
    <party> <aux> (signed with | gone with | went with | chosen | chose | picked | renewed with) _ [_] $
    [<party> <aux>] (bought | ordered | purchased | sourced | signed | placed | renewed) [it | them | one | <words>]
        & [<alone> | from <words>]
    <someone> <aux> (pushed | merged | shipped | deployed | released | found | written | wrote) (a | the)
        & (fix | patch | workaround)
    [<party> <aux>] (made | reached) (a | our | my | the | their) (decision | choice)
    <party> [<has>] (decided | chosen) $
    <party> [<has>] made up (my | our | their) (mind | minds)
    <party> <aux> (hired | engaged | appointed | brought in | got | found)
        & (someone | (a | an) (consultant | contractor | agency | broker | freelancer | developer | firm))
        & [to (do | handle | fix) it] $
    <party> <be> (happy | fine) with (our | the) (current | existing) <seller>
    it (works | is working) [fine] (now | again)
    [the | a] (decision | contract | order | supplier | vendor) <aux> (made | signed | awarded | placed | chosen)
    [<someone> <aux>] (fixed | solved | sorted | resolved | handled | patched | figured) [out] <problem> [out] [<alone>]
    <party> <aux> (do | doing | did | done | handle | handling | take | taking | finish | fix | sort | deal with | found
        & | take care of) <problem> [out | over] (<alone> | over) [<alone>]
    <party> <aux> ((taken | taking | take) over | (handling | dealing with | on) it)
    [<problem>] <aux> [all] (fixed | solved | sorted [out] | resolved | handled | taken care of | dealt with) [<alone>]
    <problem> [has] ((fixed | resolved | sorted) itself [out] | (went | gone) away) | <we> [have] got it covered
"""
_PARTING = """
    <courtesy> | because | as | since | i am afraid | [it] turns out | urgent | seriously | i mean it | period
    end of story | i repeat | (boarding | catching) a (flight | plane | train)
    [right] now | immediately | asap | right away | effective (immediately | today) | for good | all of it
    ^ (everything | the whole <job>) $
    (do not | no need to) (spend | waste | put in)
        & (another (penny | cent | minute) | any (more | further) [time | effort | money] [or money] | anything
        & (else | more)) [on <it>]
    do not do (any more | anything (else | more | further))
    (no further action | nothing (more | else | further)) [is] (needed | required | necessary | to do)
    no hard feelings
    <we> will (be in touch | let you know | get back to you) [if (anything changes | we need anything [else])]
    (thanks | thank you) for (everything | all) you have done [so far]
    save (the | your) (money | budget | time | effort)
    <we> do not want to (spend | waste) any more [time | money] [on <it>] | i will explain later
    it (happens | is fine)
    [so] do not need any $ | <we> will manage | not your fault | nothing personal | <we> will not need anything else
"""
# After an order, each of these could take it back.
_OPENING = """
    actually | never mind | forget [about] (it | this) | on second (thought | thoughts) | on reflection | you know what
    ^ (no | nope | nah | no need | do not bother | leave it) $ | my (mistake | bad) | but | oops | ugh | whoa | omg
    look
    [a] [quick | short] (note | message | email) to say | [<we> <be>] (letting you know | writing to say) [that]
    heads up
    listen | enough | (bad | good) news | for (the love of god | god is sake | goodness sake)
    let us (leave it (there | here | at that) | wrap (it | this) up [here])
    wrap (it | this) up | give it a rest
    (after | following) [some | a | an | our | careful | further] [internal]
        & (discussion | thought | consideration | review)
    (after | having) (talking | speaking | spoken | discussing | discussed | checking) [it | this] (with | to) <party>
    (due to | because of | owing to | given) [a | the] (budget (cuts | freeze) | change (in | of) (plans | priorities))
"""

_REASONS = "|".join(part.strip() for part in (_NO_NEED, _CALLED_OFF, _SETTLED))
ASIDES = Phrases(f"({_REASONS}) [<tail>] [<tail>] {_PARTING}", TERMS)
OPENERS = Phrases(_OPENING, TERMS)
