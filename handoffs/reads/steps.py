from django.db.models import QuerySet

from handoffs.models import Step, Task
from handoffs.rules.refusals import Refusal
from handoffs.rules.step_refs import step_named, step_ref


def numbers_of(step: Step) -> tuple[int, int]:
    return step.run.number, step.number


def ref_of(step: Step) -> str:
    return step_ref(*numbers_of(step))


def _of_run(task: Task, run: int) -> QuerySet[Step]:
    return Step.objects.filter(run__task=task, run__number=run).select_related("run")


def get_step(task: Task, ref: str) -> Step:
    named = step_named(ref)
    step = _of_run(task, named[0]).filter(number=named[1]).first() if named else None
    if step is None:
        raise Refusal("not_found", f"There is no step {ref[:40]!r} here. A search names one as `run 2, step 7`.")
    return step


def beside(task: Task, step: Step) -> list[Step]:
    """The one before it and the one after it, where there are such."""
    run, number = numbers_of(step)
    return list(_of_run(task, run).filter(number__in=[number - 1, number + 1]).defer("output").order_by("number"))
