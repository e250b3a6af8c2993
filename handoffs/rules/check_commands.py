"""Which commands test, lint or build, and so say something about the state of the work."""

import re

_PROGRAM = re.compile(
    r"ava|bats|behave|biome|ctest|cypress|eslint|flake8|golangci-lint|hadolint|jest|ktlint|mocha|msbuild|mypy|ninja"
    r"|nose2|nosetests|nox|pest|phpstan|phpunit|py\.?test|pylint|pyright|rspec|rubocop|shellcheck|staticcheck"
    r"|stylelint|swiftlint|tox|tsc|unittest|vitest|vue-tsc|xcodebuild"
)
# These do many things, and the words after them say which.
_RUNNER = re.compile(
    r"bazel|bun|cabal|cargo|cmake|composer|dart|deno|django-admin|docker|dotnet|flutter|g?make|go|gradlew?|hatch|just"
    r"|manage\.py|meson|mise|mix|mvnw?|next|node|p?npm|nx|playwright|rails|rake|ruff|sbt|stack|swift|task|terraform"
    r"|turbo|vite|yarn|zig"
)
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|php|(?:ba|z)?sh")
_AIM = re.compile(
    r"(?:.*[:_-])?(?:tests?|nextest|spec|e2e|lint|vet|clippy|check|typecheck|analyze|verify|validate|build|compile)"
    r"(?:[:_-].*)?"
)
_SCRIPT = re.compile(
    r"(?:.*[_.-])?(?:(?:run)?tests?|check|lint|build|verify|repro(?:duce)?)(?:[_-].*)?\.(?:sh|py|m?js)"
)
_ONLY_ASKS = frozenset({"--help", "-h", "--version", "--collect-only", "--dry-run"})
_NO_CHECK = frozenset({"install", "add", "remove", "uninstall", "get", "new", "init", "help", "doc", "rm", "logs"})
_LONGEST_WORD = 200


def is_check(words: list[str]) -> bool:
    """Of one command, without its wrappers."""
    if not words or _ONLY_ASKS.intersection(words):
        return False
    program, *rest = (word[-_LONGEST_WORD:] for word in words[:12])
    program = program.rpartition("/")[2]
    aims = [word for word in rest if not word.startswith("-")]
    if _PROGRAM.fullmatch(program) or _SCRIPT.fullmatch(program):
        return True
    if program in ("make", "gmake") and not aims:
        return True
    if _RUNNER.fullmatch(program) and not _NO_CHECK.intersection(aims[:1]):
        flags = {"--test", "--build", "--check"}.intersection(rest[:2])
        if flags or any(_AIM.fullmatch(aim) or _PROGRAM.fullmatch(aim) for aim in aims[:3]):
            return True
    return bool(_INTERPRETER.fullmatch(program)) and "-c" not in rest[:1] and is_check(aims)
