"""One input for each kind of record."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    RootModel,
    Tag,
    TypeAdapter,
    model_validator,
)

from handoffs.rules import values
from handoffs.rules.kinds import SENT_APART, Kind, Relation
from handoffs.rules.lines import permission_text
from handoffs.writes.schemas.base import (
    MAX_BATCH,
    ExitCode,
    Input,
    Number,
    Path,
    Paths,
    Prose,
    Ref,
    Refs,
    RoleName,
    Storable,
    Text,
    Title,
    Verb,
    When,
    keepable,
    needs,
)
from handoffs.writes.schemas.sources import SourceName
from handoffs.writes.schemas.workspaces import Digest, WorkspaceInput

MAX_OUTPUT = 200_000
_RELATIONS = tuple(Relation)


def _value(value: object) -> values.Value:
    if isinstance(value, str) and len(value) <= 1000:
        return keepable(value)
    if isinstance(value, int | float) and abs(value) <= 1e15:
        return value
    raise ValueError("Give a number, an ISO date, a text of up to 1,000 characters or a boolean.")


def _typed_value(value: object) -> values.Value:
    """As a person would type it. An ambiguous date or amount is refused, with the readings that it has."""
    checked = _value(value)
    read = values.read_typed(checked) if isinstance(checked, str) else checked
    return checked if values.sort_of(read) == "text" else read


def _rule_value(value: object) -> object:
    if not isinstance(value, list):
        return _typed_value(value)
    if not 0 < len(value) <= 100:
        raise ValueError("Give a list of 1 to 100 values.")
    return [_typed_value(item) for item in value]


def _name(name: str) -> str:
    if not values.field_key(name):
        raise ValueError("Give a name with letters or digits in it.")
    return " ".join(name.split())


def _empty(description: str | None = None) -> Any:
    """Pydantic would make a deep copy of `[]` for each record of a batch."""
    return Field(default_factory=list, description=description, json_schema_extra={"default": []})


Name = Annotated[Title, AfterValidator(_name)]
Version = Annotated[int, Field(ge=1, le=10**9, description="Of the source, as it was read. Left out, the latest.")]


class Rule(Input):
    field: Name
    op: Literal["<", "<=", "=", ">=", ">", "in"]
    value: Annotated[Any, BeforeValidator(_rule_value)]

    @model_validator(mode="after")
    def _list_goes_with_in(self) -> Self:
        if isinstance(self.value, list) != (self.op == "in"):
            raise ValueError("The op `in` takes a list, and every other op a single value.")
        return self


class Draft(Input):
    """What every record has."""

    NOT_FIELDS: ClassVar[set[str]] = {"kind", "text", "paths", "roles", "supersedes", "covers", "output", *Relation}

    kind: str
    text: Text
    paths: Paths = _empty()
    roles: Annotated[list[RoleName], Field(max_length=20, fail_fast=True)] = _empty()
    depends_on: Refs = _empty()
    supersedes: Ref | None = None
    covers: Refs = _empty("The prompts that this record takes care of.")

    def wording(self) -> str:
        return self.text

    def own_fields(self) -> dict[str, Any]:
        covers = {"covers": list(dict.fromkeys(self.covers))} if self.covers else {}
        return self.model_dump(exclude=self.NOT_FIELDS, exclude_none=True) | covers

    def links(self) -> list[tuple[Relation, str]]:
        given = vars(self)
        return [(name, ref) for name in _RELATIONS if given.get(name) for ref in dict.fromkeys(given[name])]


class Plain(Draft):
    kind: Literal["goal", "constraint", "note", "prompt"]


class Criterion(Draft):
    kind: Literal["criterion"]
    rule: Rule | None = None


class Permission(Draft):
    kind: Literal["permission"]
    text: Text = ""
    verb: Verb
    effect: Literal["allow", "forbid"]

    def wording(self) -> str:
        return self.text or permission_text(self.verb, self.effect)


class Decision(Draft):
    kind: Literal["decision"]
    why: Prose | None = None


class Observation(Draft):
    kind: Literal["observation"]
    recheck: When = "7d"
    source: SourceName | None = None
    version: Version | None = None
    quote: Prose | None = None
    locator: Title | None = None


class Claim(Draft):
    kind: Literal["claim"]
    basis: Literal["stated", "calculated", "assumed"]
    source: SourceName | None = None
    version: Version | None = None
    quote: Text | None = None
    locator: Title | None = None
    subject: Name | None = None
    field: Name | None = None
    value: Annotated[Any, BeforeValidator(_value)] | None = None

    @model_validator(mode="after")
    def _shows_its_grounds(self) -> Self:
        if self.basis == "stated" and not (self.source and self.quote):
            raise needs("quote" if self.source else "source", "A stated claim names its source, and quotes it.")
        if self.basis == "calculated" and not self.depends_on:
            raise needs("depends_on", "A calculated claim lists what it is calculated from.")
        return self


class Result(Draft):
    kind: Literal["result"]
    revision: Annotated[int, Field(ge=1, description="The one that it was made for.")]
    selects: Name | None = None
    scope: Literal["all", "listed"] = "all"

    @model_validator(mode="after")
    def _lists_something(self) -> Self:
        if self.scope == "listed" and not self.depends_on:
            raise needs("depends_on", "With the scope `listed`, a result lists what it rests on.")
        return self


class Hypothesis(Draft):
    kind: Literal["hypothesis"]
    supported_by: Refs = []
    contradicted_by: Refs = []


class NextCheck(Draft):
    kind: Literal["next_check"]
    separates: Refs = []
    command: Prose | None = None


class Check(Draft):
    kind: Literal["check"]
    text: Text = ""
    command: Text
    exit_code: ExitCode
    output: Annotated[str, Field(max_length=MAX_OUTPUT), Storable] = ""
    score: Number | None = None
    hypothesis: Ref | None = Field(None, description="The one being tried: a failure counts against it, a pass for it.")
    workspace: WorkspaceInput | None = None
    decides: bool = Field(False, exclude=True, description="A loop's: it stands in if the task has no agreed check.")

    def wording(self) -> str:
        return self.text or self.command

    def own_fields(self) -> dict[str, Any]:
        return super().own_fields() | ({"workspace": self.workspace.summary()} if self.workspace else {})


class Question(Draft):
    kind: Literal["question"]
    recommendation: Prose | None = None
    default: Prose | None = None
    deadline: When = "3d"


class Work(Draft):
    kind: Literal["work"]
    last_step: Prose | None = None
    waiting_on: Prose | None = None
    needs: Refs = []


class File(Draft):
    kind: Literal["file"]
    text: Text = ""
    path: Path
    digest: Digest | None = None

    def wording(self) -> str:
        return self.text or self.path


WRITTEN_KINDS = [kind for kind in Kind if kind not in SENT_APART]


def _schema_tag(value: Any) -> str | None:
    kind = value.get("kind") if isinstance(value, dict) else getattr(value, "kind", None)
    if kind in (Kind.GOAL, Kind.CONSTRAINT, Kind.NOTE, Kind.PROMPT):
        return "<plain>"
    return f"<{kind}>" if kind in WRITTEN_KINDS else None


RecordInput = Annotated[
    Annotated[Plain, Tag("<plain>")]
    | Annotated[Criterion, Tag("<criterion>")]
    | Annotated[Permission, Tag("<permission>")]
    | Annotated[Decision, Tag("<decision>")]
    | Annotated[Observation, Tag("<observation>")]
    | Annotated[Claim, Tag("<claim>")]
    | Annotated[Result, Tag("<result>")]
    | Annotated[Hypothesis, Tag("<hypothesis>")]
    | Annotated[NextCheck, Tag("<next_check>")]
    | Annotated[Check, Tag("<check>")]
    | Annotated[Question, Tag("<question>")]
    | Annotated[Work, Tag("<work>")]
    | Annotated[File, Tag("<file>")],
    Discriminator(
        _schema_tag,
        custom_error_type="unknown_kind",
        custom_error_message=f"A record is an object whose kind is one of: {', '.join(WRITTEN_KINDS)}",
    ),
]
RECORD: TypeAdapter[Draft] = TypeAdapter(RecordInput)

# The fields and links that each kind can have.
FIELDS_OF: dict[str, list[str]] = {
    kind: [name for name, field in schema.model_fields.items() if not (name in Draft.model_fields or field.exclude)]
    for schema in Draft.__subclasses__()
    for kind in get_args(schema.model_fields["kind"].annotation)
}


class RecordOrRecords(RootModel[Any]):
    root: Annotated[
        Annotated[RecordInput, Tag("<one>")]
        | Annotated[list[RecordInput], Field(min_length=1, max_length=MAX_BATCH), Tag("<many>")],
        Discriminator(lambda value: "<many>" if isinstance(value, list) else "<one>"),
    ]


class Evidence(Input):
    evidence: Refs = []


class Verdict(Evidence):
    reason: Prose = Field("", description="A person's grounds, which may stand in for evidence.")


class Progress(Input):
    last_step: Prose | None = None
    waiting_on: Prose | None = Field(None, description="Left out or empty, the work is no longer blocked.")


class Recheck(Input):
    recheck: When | None = Field(None, description="For an observation: when it next falls due.")
    digest: Digest | None = Field(None, description="For a file: its present digest.")


class Attestation(Input):
    subject: Name
    field: Name
    value: Annotated[Any, BeforeValidator(_typed_value)] | None = Field(description="null: it is not stated.")
    how: Text = Field(description="Such as: confirmed by phone.")
    seen: Refs | None = Field(None, description="The cell's claims as last read. Refused if its newest is not listed.")

    @classmethod
    def _null_means_absent(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Not here: a null value is an answer."""
        return data


class Wording(Input):
    text: Text


class Reclassification(Input):
    kind: Literal[
        "goal",
        "criterion",
        "constraint",
        "decision",
        "observation",
        "hypothesis",
        "next_check",
        "question",
        "work",
        "note",
    ]
