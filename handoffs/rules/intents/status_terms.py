"""The closed vocabulary of status questions. No word here asks for a change, hints at one or hedges.

Negations, comparatives and amounts are missing on purpose. grammar.py explains the notation.
"""

from collections.abc import Iterable

from handoffs.rules.intents.grammar import one_of

_NEWS = one_of("status update progress news eta latest")
# Each of these is about how far the work is, what it has found or cost, or what holds it up.
_CUES = _NEWS | one_of("""
    done finished finishing complete completed completion ready fixed sorted solved resolved wrapped wrapping started
    begun stopped stalled stuck blocked blocking ongoing holding slowing delaying waiting frozen crashed died hung
    coming doing progressing progressed shaping tracking moving proceeding faring working running happening wrap stretch
    land happen happened panning ticking plugging chugging cooking underway alive active busy taking costing passing
    failing green left remaining outstanding pending yet far along nearly almost halfway close closer near nearing
    longer anywhere found learned learnt discovered achieved accomplished identified shortlisted uncovered reproduced
    emerged emerging spent spend spending used burned burnt tally damage bill percent percentage stage phase milestone
    headway movement luck joy success breakthrough breakthroughs developments findings results leads track schedule
    target pace blocker blockers problems issues obstacles roadblocks snag snags delay delays holdup holdups trouble
    hiccups surprises difficulties ahead winning leading winner leader frontrunner frontrunners runner runners favourite
    favorite promising replied responded answered replies response responses heard reply respond timing standing
    smoothly forecast outlook situation overnight quiet
""")
# "Have you checked the warranty?" is a hint, so beside an unknown word these are no cue.
_ACTIVITIES = one_of("""
    got gotten gone made making come turned looked looking checked checking compared comparing reviewed reviewing read
    reading covered contacted tried trying analysed analyzed evaluated assessed examined searched searching seen written
    writing drafted drafting received collected gathered figured worked ruled narrowed tracked dug digging hit run
    encountered reached managed processed tested testing finding fixing causing taken passed failed landed arrived
    racked eaten logged elapsed touched researching investigating tackling focusing focused spoken sent built begun
""")
_RESULTS = one_of("report draft shortlist ranking recommendation answer result outcome verdict fix cause quotes")
_OTHER_WORDS = one_of("""
    the a an this that these those my our your its their any some all it you we they them us there here things thing
    anything something everything anyone anybody someone else one ones of on in at to for with from about into through
    up out away over behind within under around towards back down together so now still much many long going been being
    getting had having reporting sharing mentioning showing needed expected estimated planned hoped likely due good well
    fine ok best cheapest strongest top front clear main big biggest major early initial current total overall rough
    interesting useful decent suitable obvious actual root first second third last next final whole full half most
    mostly pretty fully slow slowly soon today yesterday morning afternoon week moment minute open point present end
    side time hours minutes days money cost costs budget deadline plan course sight line start task job work project
    request search research comparison analysis review investigation process bug bugs issue problem error tests test
    code build supplier suppliers vendor vendors quote proposal proposals bids offers options option candidates
    candidate companies sources documents files pages items steps step part parts bit section prices pricing list
    summary answers picture state position story score estimate timeline timeframe date idea sense kind sort word sign
    signs same recently lately questions concerns input decision approval lead pick contender contenders stuff tokens
    lot guess
""")

STATUS_TERMS: dict[str, str | frozenset[str]] = {
    "news": _NEWS,
    "cue_word": _CUES,
    "activity": _ACTIVITIES,
    "result": _RESULTS,
    "word": _CUES | _ACTIVITIES | _RESULTS | _OTHER_WORDS,
    "gauge": one_of("""
        finish finishes find stand stands remain remains miss cost take step steps state position story score picture
        cheapest reproduce timeline estimate expect lead sight total next through pass wrong questions concerns
    """),
    "subject": """
        you | we | i | it | they | there | things | everything | anything | anyone | anybody | this | that
        <name> [<word>] | any [of] <word> [<word>]
    """,
    "wh": "how | what | where | whereabouts | which | who",
    "aux": "<be> | have | has",
    "verb": one_of("""
        be have finish finishes complete wrap find get go goes went come came take takes took need needs expect think
        reckon estimate anticipate know see hear stand stands look looks seem seems remain remains cost spend start
        manage make meet hit pass work figure turn learn discover reproduce miss do did check review read compare report
        share show say reply respond happen arrive land stall crash die freeze solve fix
    """),
    "digest": one_of("""
        summary recap rundown overview report snapshot findings results estimate timeline timeframe picture idea sense
        breakdown headlines highlights gist lowdown note word line check feel indication version
    """),
    "brief": one_of("""
        a an the any some your quick brief short little small rough current latest overall interim one two line sentence
        high level task project
    """),
    "time": """
        today | tomorrow | tonight | yesterday | soon | shortly | later | lunch | lunchtime | noon | eod | the weekend
        (this | last | next | the | all) (morning | afternoon | evening | night | day | week)
        end of [the] (day | week)
        (monday | tuesday | wednesday | thursday | friday | tomorrow) [morning | afternoon] | then | a (while | bit)
        (# | a | an | <count> | a few | a couple of | half an) [minute | minutes | mins | hour | hours | day | days
            & | week]
        # (am | pm)
    """,
    "for_meeting": """
        (for | before | ahead of) (<the> | a | <time>) [_] [is] [_] [_] (meeting | call | review | standup)
    """,
    "count": one_of("two three four five six seven eight nine ten eleven twelve fifteen twenty"),
    "name": """
        (<the> | these | those) * [*] | (on | with | from | re | regarding) * | (supplier | vendor | step) (* | #)
        the (# | <count>)
    """,
    "harmless": """
        <word> | <name> | (many | much | a | an) * | (you | we | been) % | to <verb> | (for | from | on) <us>
        (track | schedule | course | target) for <time> | since <time>
        (done | ready | finished | complete | finish) [by | for | before | on] <time> | finish (line | time | date)
        (is | anything | something | any) new | (much | many | any) more | like | (blocked | delayed | up) by | put in
        (had | have | get) a chance to <verb> | been able | to keep (going | moving) | hold (up | ups) | state of play
        against (the | our) | according to | worth (sharing | reporting | mentioning) | (in | the) way
        (i | we) (should | need to) (know | be aware) | (has | have | anything) changed [since [<time>]] | half way
        right now | (is | go | going | gone | went) wrong | far off
        as (expected | planned) | i (last | was) (<word> | asked) | stopping (you | it) | you (did | have | need)
        while <we> <be> (away | out | off | gone | asleep | in a meeting)
        to date | do you (think | reckon | know) $ | (i | we) (sent | uploaded | gave you) [you | over] |
            & <for_meeting> $
        held up [by] | any further | i can (see | read | look at | pass on) | to tell (them | him | her | <party>)
    """,
    "cue": """
        <cue_word> | finish | find | how (much | many | long | soon) | how (<aux> | did) (we | you | things | it)
        how goes
        (where | whereabouts) <aux> (we | you) | what (have | did | are) you | (got | get | up) (to | through) | hold up
        <wh> {_ | <aux> | you | we | it | do | did | does} (<activity> | look | looks | stand | stands | go | going)
        (<activity> | % | <verb>) [into | up | out] (anything | much | everything | back | so far) | manage to
        (worked | figured | work | figure) out | (is | anything | something) (new | next) | still (on | %)
        <aux> <name> [<word>] [been] (written | drafted | come | arrived | in $) | managed to | any (word | sign)
        held up | (turn | come) up | got any further | state of | have you % the (bug | cause | problem | error)
        going ($ | on | ok | well | fine) | (i | we) (should | need to) (know | be aware) | changed since
    """,
    "weak_cue": """
        <cue> | <activity> | <gauge> | (how | where | whereabouts) <aux> | where <subject> <aux> | you (on | at) $
        (when | <aux> there | have | get) {<we> | you | will | can | should | do | <verb> | a | an | the} [_] <result>
        <aux> all the <word> in $ | still (there | open) | you did | to report | in front | go in | solve | fix it
        (on | in) time | (on | within | under | over) [the] budget | to (plan | do | go | share | show | tell)
        what is up
        (need | needs | have) (anything | something | from | any) | (anything | something) [else] you need
        (get | getting) (on | there) | (all | everything | things) (ok | good | fine | well) | stopping you | you ok
    """,
}

_KNOWN_WORDS = frozenset[str]().union(
    one_of("i me how what where whereabouts when which who is are am was were has does will can should or wrong"),
    one_of(
        "tell let give more like please right now stopping whether if could would want wanted wondering curious ask"
    ),
    *(term for term in STATUS_TERMS.values() if isinstance(term, frozenset)),
)


def all_known(words: Iterable[str]) -> bool:
    return _KNOWN_WORDS.issuperset(words)
