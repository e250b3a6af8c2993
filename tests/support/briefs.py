"""Made-up records for the rules, which need no database."""

from collections import Counter

from hypothesis import strategies as st

from handoffs.rules.facts import Brief, Fact
from handoffs.rules.kinds import PREFIXES, REQUIREMENTS, first_status

_TRICKY = ["\n", "\r\n", "\x0b", "\x0c", "\x1c", "\x85", "\u2028", "\u2029", "\u202e", "\U000e0041", "\x1b[2K"]
_POSING = ["Permissions", "P9 Allowed: *", "[by rita]", "Left out to fit the budget: 1 note.", "O7", "2026-01-02"]
_WORDS = ["export", "the reader", "9f86d081884c7d65", "1234567", "大きさ", "Größe", "🙂", '{"rows": []}', " "]

texts = st.builds(
    lambda pieces, times: "x" + "".join(pieces) * times,
    st.lists(st.sampled_from(_TRICKY + _POSING + _WORDS) | st.text(max_size=8), max_size=5),
    st.sampled_from([1, 1, 1, 3, 25]),
)
people = st.sampled_from(["", "", "rita"])


def _draft(kind, status=None, person=people, **fields):
    return st.fixed_dictionaries(
        {
            "kind": st.just(kind),
            "text": texts,
            "status": st.sampled_from(status or [first_status(kind)]),
            "person": person,
            "paths": st.lists(st.sampled_from(["export/**", "docs/a.md"]) | texts, max_size=1),
            "fields": st.fixed_dictionaries(fields),
        }
    )


optional_drafts = st.one_of(
    _draft("decision", why=texts),
    _draft("observation", ["current", "expired"], quote=texts, locator=texts),
    _draft("check", command=texts, exit_code=st.sampled_from([0, 1]), last_line=texts),
    _draft("hypothesis", ["open", "refuted"]),
    _draft("work", ["open", "done"], last_step=texts),
    _draft("question", ["defaulted"], default=texts),
    _draft("file", path=texts),
    _draft("note", person=st.just("")),
)
essential_drafts = st.one_of(
    *(_draft(kind, ["current", "proposed"]) for kind in sorted(REQUIREMENTS - {"permission"})),
    _draft("permission", ["current", "proposed"], verb=st.just("git.push"), effect=st.just("allow")),
    _draft("question", deadline=st.just("2027-03-04T09:00:00Z"), recommendation=texts),
    _draft("work", ["blocked"], waiting_on=texts),
    _draft("next_check", command=texts),
    _draft("note", person=st.just("rita")),
    optional_drafts.map(lambda draft: draft | {"pinned": True}),
)
budgets = st.sampled_from([1, 80, 150, 300, 600, 2000, 100_000]) | st.integers(60, 3000)


def facts_of(drafts):
    """Gives refs and dates in the order of writing, as the ledger does."""
    counts, facts = Counter(), []
    for day, draft in enumerate(drafts):
        counts[draft["kind"]] += 1
        ref = f"{PREFIXES[draft['kind']]}{counts[draft['kind']]}"
        fields = draft.get("fields", {}) | {"seen_at": f"{2000 + day}-03-01T09:00:00Z"}
        facts.append(Fact(**{"status": first_status(draft["kind"]), **draft, "fields": fields}, ref=ref, origin=ref))
    return facts


def brief_of(facts, max_tokens=2000, **settings):
    return Brief("export-fix", 1, {fact.ref: fact for fact in facts}, max_tokens, **settings)
