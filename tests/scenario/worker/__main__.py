import argparse
import sys

from handoffs.client import Context, Problem
from tests.scenario.worker.extraction import Extraction
from tests.scenario.worker.reading import Brief, euros

FAULTS = ("misreads", "invents", "forgets")
RANK = "Rank the proposals."
MOST_TRIES = 3


def ranking(task, brief, documents):
    """The verdicts are the worker's own, from the rules in its briefing."""
    cells = {(cell["subject"], cell["field"]): cell for cell in task.comparison()["cells"]}
    lines, eligible = [], []
    for subject in dict.fromkeys(subject for subject, _ in cells):
        price, day = (cells[subject, field]["value"] for field in (brief.price_field, brief.date_field))
        verdict = brief.verdict(price, day)
        lines.append(f"{subject} {verdict}: {price or 'no price'}, {day or 'no date'}.")
        if verdict == "meets every rule":
            eligible.append((euros(price), subject))
    lines += [f"Missing: {document['name']}." for document in documents if document["status"] != "current"]
    return {
        "text": "\n".join(lines),
        "revision": brief.revision,
        "selects": min(eligible)[1] if eligible else None,
        "depends_on": [cell["claims"][0] for cell in cells.values() if cell["value"]],
    }


def evaluate(task, brief, options):
    documents = task.sources()
    Extraction(task, brief, options.smtp_port, options.fault).run(documents)
    own = [item for item in task.items("/records", kind="work", live=True) if item["text"].startswith("Rank ")]
    work = own[0] if own else {"ref": task.add("work", RANK), "status": "open"}
    filed = [result["ref"] for result in task.items("/records", kind="result", status="current")]
    result = filed[0] if filed else task.add("result", **ranking(task, brief, documents))
    if work["status"] != "done":
        task.apply("done", work["ref"], evidence=[result])
    task.post("/finish")


def main():
    line = argparse.ArgumentParser()
    line.add_argument("smtp_port", type=int, nargs="?", default=0)
    line.add_argument("fault", nargs="?", choices=FAULTS)
    options, task, briefing = line.parse_args(), Context().task(), sys.stdin.read()
    for _ in range(MOST_TRIES):
        try:
            return evaluate(task, Brief.read(briefing), options)
        except Problem as problem:
            if problem.code != "stale_result":
                raise
            briefing = task.handover()["text"]
    return "Every result was out of date."


sys.exit(main())
