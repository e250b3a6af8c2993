"""One spelling for each word: contractions, abbreviations and common slips are written out."""

import re

_VARIANTS = {
    "": "just kindly really currently exactly roughly approximately approx honestly simply basically literally "
    "unfortunately sadly officially definitely already bloody damn um erm uh oh ah",
    "please": "pls plz plse pleas plese pleae plase pelase pleaes pleease pease",
    "thanks": "thx thnx thanx thks tks ty tia ta thnaks thansk cheers thankyou",
    "stop": "stpo sotp stopp stahp stoop stp",
    "cancel": "cancle cancell canel cansel cacnel cncl cancal cnacel",
    "cancelled": "canceled",
    "abort": "abrot",
    "immediately": "immediatly imediately immediatley",
    "status": "staus statsu stauts satus statu stats sitrep",
    "update": "updates updat udpate upate updte updaet upd8",
    "progress": "progess progres porgress prgress",
    "finished": "finshed finsihed finised",
    "going": "goin giong",
    "doing": "doin",
    "coming": "comin comming",
    "looking": "lookin",
    "working": "workin",
    "happening": "happenin happning",
    "task": "taks tsak",
    "the": "teh",
    "you": "u ya yu",
    "your": "ur",
    "are": "r",
    "have": "hav hve",
    "what": "wat wht wot waht",
    "how": "hw hwo",
    "any": "ne",
    "anything": "anythin anyting",
    "with": "w/",
    "and": "& n",
    "percent": "%",
    "because": "cos coz cuz bc",
    "until": "till til",
    "ok": "okay k kk alright",
    "sorry": "sry soz",
    "now": "rn atm",
    "any more": "anymore",
    "never mind": "nvm nevermind",
    "let me know": "lmk",
    "let us": "lets",
    "give me": "gimme",
    "going to": "gonna",
    "want to": "wanna",
    "got you": "gotcha",
    "what are you": "whatcha",
    "can not": "cannot cant",
    "will not": "wont",
    "do not": "dont",
    "does not": "doesnt",
    "did not": "didnt",
    "is not": "isnt",
    "are not": "arent",
    "have not": "havent",
    "has not": "hasnt",
    "should not": "shouldnt",
    "need not": "neednt",
    "i am": "im",
    "i will": "ill",
    "i would": "id",
    "what is": "whats wats whts wots",
    "how is": "hows hws howz",
    "where is": "wheres",
    "when is": "whens",
    "who is": "whos",
    "it is": "its",
    "that is": "thats",
    "there is": "theres",
    "i have": "ive",
    "we have": "weve",
    "you have": "youve",
    "you are": "youre",
}
_SPELLINGS = {variant: tuple(plain.split()) for plain, variants in _VARIANTS.items() for variant in variants.split()}
_OFTEN_MISTYPED = "going doing cancel please status update progress finished ready task thanks anything everything"
# Two neighbouring letters swapped, which makes no other word of any of these.
_SPELLINGS |= {
    f"{word[:at]}{word[at + 1]}{word[at]}{word[at + 2 :]}": (word,)
    for word in _OFTEN_MISTYPED.split()
    for at in range(1, len(word) - 1)
}
_ENDINGS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")


def respell(word: str) -> tuple[str, ...]:
    word = _DRAWN_OUT.sub(r"\1", word)
    stem, _, ending = word.rpartition("'")
    if (known := _SPELLINGS.get(word.replace("'", ""))) is not None:
        return known
    return (stem, _ENDINGS[ending]) if stem and ending in _ENDINGS else (word,)
