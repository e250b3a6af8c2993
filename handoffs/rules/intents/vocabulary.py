"""Words and terms that stops and status questions share. grammar.py explains the notation."""

_CHANGE_WORDS = """
    add also avoid ban bump change cheaper consider cut decrease ditch drop ensure except exclude expand extend faster
    focus forget ignore include increase instead leave limit lower make max maximum minimum move must narrow omit only
    prefer prioritise prioritize push raise rather redo reduce remove rename replace require restrict revert rewrite
    scrap skip stick swap switch try undo update use using widen
"""
CHANGE_WORDS = frozenset(_CHANGE_WORDS.split())

_OTHER_LOADED_WORDS = """
    not no never nope nah nor without if unless until when whenever once after before while provided assuming otherwise
    else but however though although or and then so because maybe perhaps probably might may should could would can will
    shall is are was were be do does did have has need needs want please it me us i we you them that this
    stop cancel abort halt quit end kill pause hold wait terminate continue carry keep resume restart proceed go start
    again kidding joking joke jk lol haha psych sike oops actually disregard scratch wrong mistake later soon tomorrow
    tonight today monday tuesday wednesday thursday friday saturday sunday noon midnight next
    under over below above less more fewer get find check send email call contact buy book pick choose give put hurry
    status progress eta news done finished ready
"""
# A word that may instruct, negate, postpone or retract: it never passes for a name or a topic.
LOADED_WORDS = CHANGE_WORDS | frozenset(_OTHER_LOADED_WORDS.split())

_HINT_WORDS = """
    up down off out in by as too gone went fell rose worth possible able better different other another extra additional
    alternative longer shorter bigger smaller higher quicker sooner earlier cancel pause think suppose imagine bother
    waste allow rethink reconsider abandon abort halt kill quit terminate factor account remember double halve cap
    enough sure necessary pointless useless sensible wise rush speed quick hurry extendable flexible whether except
    besides plus nothing none nobody cheap expensive say mean translate convert format chance nonsense
    right correct normal mondays
    tuesdays wednesdays thursdays fridays weekdays weekends daily weekly hourly every each
"""
_HINTS = CHANGE_WORDS | frozenset(_HINT_WORDS.split())


def hints_at_change(word: str) -> bool:
    """Whether the word, or the verb that it is a form of ("dropped", "excluding"), may suggest doing otherwise."""
    stem = word.removesuffix("ing").removesuffix("ed")
    return not _HINTS.isdisjoint((word,) if stem == word else (stem, stem + "e", stem[:-1]))


_PART_WORDS = """
    one ones part parts bit step section item column table chart option options quote quotes proposal bid offer price
    prices warranty delivery shipping installation support maintenance discount deadline date criteria criterion vat
    test tests file files email emails calls first second third last other others cheap cheapest expensive extra
    some half rest those these yet
"""
# A reason that names one of these may be about a part of the task, not all of it.
PART_WORDS = frozenset(_PART_WORDS.split())

TERMS = {
    "be": "is | are | am | was | were",
    "has": "have | has | had | is",
    "we": "i | we | were",
    "us": "me | us",
    "the": "the | this | that | my | our | your",
    "could": "can | could | would | will",
    "job": """
        task | job | work | project | run | request | search | research | comparison | analysis | thing | agent
        exercise | assignment | evaluation | review | investigation | effort | activity | operation | fix
    """,
    "people": """
        boss | manager | director | management | leadership | board | team | client | customer | finance | legal | ceo
        cfo | cto | md | procurement | purchasing | head office | hq | colleague | colleagues | developer | dev | devs
        company | owner | committee | partner | stakeholders | contractor | engineer | department | they | someone
        developers | engineers | directors | supervisor | landlord | accounts | business | guy | vp | exec | execs
        lead
    """,
    "party": "<we> | [<the> | a] [own | it | dev | senior | line | _] <people>",
    "courtesy": """
        (hi | hello | hey | hiya | heya | yo | sup | howdy | dear | greetings | [good] (morning | afternoon | evening))
            & [there | again | all]
        (team | agent | assistant | bot | mate | buddy | folks | guys | sir | sirs | madam) | please | ok | right | well
        so | and | yes | yeah | yep | fyi | btw | anyway | ^ [that is] (great | good | perfect | cool | fine | ok) $
        [many | big] (thanks | thank you) [[ever] (so | very) much | a lot | a million | again | in advance |
            & anyway | all]
            & [though | all the same] [for [all] [of] [<the>] [hard | good | great] (help | research
            & | looking [into (it | this)] | work | effort | efforts | time | trying | this | that | understanding |
            & everything | assistance | patience | what you have done) [so far | on this | to date]]
        [<we>] [do] appreciate [all] (it | <the> (help | work | effort | efforts | time)) [so far | though]
        [much | greatly] appreciated | (good | great | nice) (work | job | effort) [so far | though]
        [with] [kind | best | warm | warmest] regards | [all the] best [wishes] | [yours] (sincerely | faithfully)
        rgds | br | bye | goodbye | take care | have a (good | nice | great) (day | weekend | one) | ^ (x | xx) $
        (thanks | thank you) [ever] so much (x | xx) $
        [i am | we are] [so | very] (sorry | apologies)
            & [about (that | this) | to do this [to you] | for (the | any) [_] (trouble | hassle | bother
            & | inconvenience | confusion | notice | time | effort | runaround)
            & | (to | for) (bother | bothering | bug | trouble | waste your time | wasting your time
            & | have wasted your time | mess you (about | around) | messing you (about | around)) [you]]
        [i] hope (you are [doing] well | all is well | you had a (good | nice | great) weekend | this finds you well)
    """,
}
