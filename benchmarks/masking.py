"""What masking costs a new process, such as a hook, in processor time. Run with `python -m benchmarks.masking`."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import django

import handoffs
from benchmarks.measuring import interleaved_medians, milliseconds
from handoffs.rules.secrets import mask

_TIMED = """
import json, http.client, sys, time
text, before = sys.stdin.read(), time.process_time()
from handoffs.rules.secrets import mask
mask(text)
print((time.process_time() - before) if text else before)
"""
_RANDOM_WORD = "cat /tmp/Xk29aLm3Qp8Zt4Vb7Nc1Rd5Ye"
CODE = [path.read_text() for path in sorted(Path(django.__file__).parent.rglob("*.py"))]
TEXTS = {
    "an ordinary command": "cd src && grep -rn 'rows' export/ | head -40",
    "a command that names a key and a token": "grep -rn -e api_key -e token src/",
    "a command with a random word, which loads the catalog": _RANDOM_WORD,
    "1,000,000 characters of code": "".join(CODE)[:1_000_000],
}


def seconds(home: str, text: str) -> float:
    """With no text, the time that Python took to start and import what any client must."""
    done = subprocess.run(
        [sys.executable, "-c", _TIMED], input=text.encode(), env={"HOME": home}, stdout=subprocess.PIPE, check=True
    )
    return float(done.stdout)


def main() -> None:
    compileall.compile_dir(Path(handoffs.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as home:
        first = seconds(home, _RANDOM_WORD)
        start, *medians = interleaved_medians(10, *(partial(seconds, home, text) for text in ("", *TEXTS.values())))
    print(f"Importing the rules and masking, against starting Python ({milliseconds(start)})")
    for name, median in zip([*TEXTS, "the catalog with an empty cache"], [*medians, first], strict=True):
        print(f"  {name}: {milliseconds(median)}, {median / start:.2f} times")
    print(f"Of Django's {len(CODE)} Python files, masking changes {sum(mask(text) != text for text in CODE)}.")


if __name__ == "__main__":
    main()
