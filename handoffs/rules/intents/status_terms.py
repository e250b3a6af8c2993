"""The parts that status questions are built from. grammar.py explains the notation."""

STATUS_TERMS = {
    "noun": """
        <job> | supplier | suppliers | vendor | vendors | quote | quotes | proposal | proposals | bids | offers
        options | candidates | fix | companies | prices | pricing | shortlist | list | ranking | report | results | bug
        bugs | issue | issues | tests | code | build | patch | files | documents | steps | items | tasks | things | ones
        table | stuff | draft | recommendation | summary | migration | refactor | problem | cause | answer | front
        side | page | budget | findings | numbers | error | crash | hunt | money | time | hours | tokens | plan
        process
    """,
    "topic": """
        it [all] | this [one] | that [one] | things | everything | them | anyone | any of (them | the <noun>)
        [<the> | these | those] [_ | #] [_] <noun> [<noun>] | (the | my | our) _ [_] | the fix
    """,
    "who": "you | we | <topic>",
    "about": """
        (on | with | of | for | about | regarding | re | from | into | through) (<topic> | _ | (supplier | vendor) _)
        in (the <job> | the process) | (with | on) (finding | fixing | comparing | getting) <topic>
    """,
    "aux": "<be> | have | has | do | does | did | will",
    "news": "status | update | progress | news | eta | state of (play | things) | situation | latest",
    "digest": """
        summary | recap | rundown | run down | overview | report | snapshot | findings | results | estimate | timeline
        timeframe | picture | position | idea | sense | breakdown | headlines | highlights | gist | lowdown | note
        word | heads up | check
    """,
    "short": """
        [a | an | the | any | some | your] [quick | brief | short | little | rough | current | latest | overall
            & | one line | early | interim | preliminary | estimated] [task | project | job]
    """,
    "report": "<short> <news> [<news> | <digest>]",
    "over": "done | finished | complete | completed | ready | fixed | sorted | wrapped up | resolved | there | through",
    "nearly": """
        nearly | almost | about | all | close to [being] | [anywhere] near | mostly | [about] (halfway | half way)
    """,
    "finish": """
        finish | finishing | complete | completion | wrap up | wrapping up | be <over> | hear back
        have (<topic> [<over>] | something | a <noun> | an answer)
    """,
    "did": """
        done | found [out] | got | gotten | learned | learnt | discovered | checked | covered | compared | reviewed
        read | looked (at | into) | (gone | been | got | gotten) through | finished | completed | achieved | spent
        accomplished | used [up] | contacted | come up with | (turned | dug) up | tried | fixed | shortlisted | cost
        analysed | analyzed | evaluated | identified | made | managed [to (do | find | get done)] | got done | received
        ruled out | (burned | burnt) [through] | (figured | worked) out | replied | responded | come (in | back)
        come up | happened | changed | emerged | heard [back] | assessed | examined | searched | seen | written
        gone over | uncovered | narrowed [it] down [to] | tracked down | reproduced | collected | gathered | racked up
        run up
    """,
    "going": """
        going [along | on] | coming [along | on | together] | getting (on | along) | doing | progressing | looking
        shaping up | tracking | moving [along] | proceeding | faring | working [on] | running | happening | up to
        making [any | good] (progress | headway) | at it | panning out | ticking along
        (plugging | chugging) (away | along)
    """,
    "left": """
        left [to (do | go | check | review | compare | spend | fix | look at)] | remaining | outstanding | pending
        to (do | go) | open | to be done | missing | remain | remains | on (the | your) (list | plate | to do list)
    """,
    "snag": """
        blockers | blocker | problems | issues | obstacles | roadblocks | snags | delays | hold ups | holdups | trouble
        hiccups | questions | concerns | surprises | difficulties | red flags | a (problem | snag | wall | blocker)
    """,
    "blocking": """
        (blocking | stopping | delaying) <who> | (holding | slowing) <who> (up | down | back) | blocked | stuck
        [getting | standing] in (the | your) way | holding up <topic> | blocking
    """,
    "fine": """
        ok | good | well | fine | smoothly | [according] to plan | (within | under | over) budget | behind [schedule]
        on (track | schedule | time | budget | course | target)
            & [for (<time> | the deadline) | to (<finish> | (meet | hit) the deadline) [on time | [by] <time>]]
    """,
    "best": """
        cheapest | best | ahead | winning | leading | in (the lead | front) | on top | [most] promising | strongest
        front (runner | runners) | frontrunner | frontrunners | favourite | favorite | leader | winner
        top (pick | choice)
    """,
    "state": """
        [still] [<nearly>] (<over> | <going> [<fine>] | <fine> | stuck | blocked | stalled | [any] closer
            & | [about] (halfway | half way) | close | on it | getting (close | closer | anywhere | there) | alive |
            & active | busy | in progress | underway | passing | failing | green | held up | (near | nearing)
            & (the end | completion) | close to (<finish> | a <noun>) | waiting (on | for)
            & (<us> | anything | something | anyone | <topic>) | (having | hitting) [any] <snag>)
    """,
    "much": "how (much | many) [more] [of] [longer | progress | <topic>]",
    "think": "do you (think | reckon | expect | estimate | anticipate) | would you say",
    "time": """
        today | tomorrow | tonight | yesterday | soon | shortly | later | this (morning | afternoon | week) | lunch
        # [am | pm] | an hour | (# | ten | five) (minutes | mins) | noon | monday | tuesday | wednesday | thursday
        friday | end of [the] (day | week) | eod | last (night | week | time)
    """,
    "asker": """
        (how | what) (<aux> | much | many | far | long | else | <noun> | kind | sort) | (where | when | who) <aux>
        (<be> | have | has | did) (you | we | there | anything | something) | (is | are | has | did) <topic>
        do (you | we) | which (<noun> | one) | will (it | this)
    """,
    "gauge": """
        (go | gone | going | went) wrong | (tracking | doing) against the (deadline | budget | plan)
        <news> | <over> | <did> | <going> | <left> | <snag> | <blocking> | <best> | <finish> | find | findings | results
        spend | spending | wrong | so far | yet | stand | stage | longer | (need | needs) to know | (turn | come) up
        causing | on track | headway | closer | (have | need) to (do | look at | check | review) | landed
    """,
    "neutral": """
        <gauge> | <noun> | <aux> | <the> | you | we | i | it | me | us | them | they | there | a | an | any | anything
        something | everything | of | on | in | at | to | for | with | from | up | out | about | been | being | still
        much | many | more | how | what | when | where | which | far | long | now | current | total | overall | good
        new | think | expect | guess | estimate | look | looks | like | know | see | seem | seems | taking | getting
        (you | we | it | this) (get | take) | to take | turn up | come up | causing | interesting | from here | plan
        before | managed | been able | option | main | big | biggest | next | rough | kind | sort | idea | sense
        useful | worth | sharing | reporting | mentioning | early | initial | actual | root | near | close | end | point
        moment | likely
    """,
    "can_you": """
        <could> you [please] [possibly | be able to] | [<we> <be>] wondering (if | whether) you (could | can)
        <we> would (be grateful | appreciate it) if you could | any chance you (could | can)
    """,
    "tell": """
        [<can_you>] ((tell | show | remind) <us> | let <us> know | advise [on] | confirm | share | explain | outline
            & | summarise | summarize | sum up | recap | (talk | walk | run) <us> through)
        [<we> [<be>]] (following up to (see | ask) | wondering | wondered | curious [about | as to | to know]
            & | checking [in] [on | to see] | asking)
        [<we>] (want | wanted | would like | would love | need | [<be>] (keen | curious | writing) | thought i would)
            & [to] (know | see | check [in] [on] | ask [about | for] | hear | find out | enquire about | inquire about)
        [would | do] you mind (letting <us> know | telling <us>) | do (you | we) know
        [do you have] any (idea | sense) [of] | (can | could | may) i (ask | check | see)
        <party> (wants to know | is asking | asked) | seeing
    """,
    "give": """
        <we> <be> (looking | hoping) (for | to get)
        [<can_you>] (give | send | provide | get | drop | shoot | ping) [<us> | over] [with] | [any] chance of
        (can | could | may) <we> [please] (get | have) | <we> (would (like | love | appreciate) | need | want)
        requesting | (looking | hoping) for | [would you] mind (giving | sending) <us> | (is there | do you have | got)
        [<we> <be>] (writing | wanted) to (request | get) | <we> would be grateful for
    """,
}
