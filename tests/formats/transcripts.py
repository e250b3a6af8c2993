import io

from handoffs.formats.imports import read_import
from handoffs.formats.transcripts.steps import Steps


def read(data):
    return read_import(io.BytesIO(data))


def read_with_steps(data):
    steps = Steps(io.BytesIO())
    transcript = read_import(io.BytesIO(data), steps=steps)
    return transcript, [step for batch, _ in steps.batches() for step in batch]


def found(transcript, *kinds):
    """Each record's text, with its outcome if it has one."""
    return [
        (record["text"], outcome)
        if (outcome := record.get("outcome", record.get("exit_code"))) is not None
        else record["text"]
        for record in transcript.records
        if record["kind"] in kinds
    ]
