import sys


def main() -> int:
    # A hook runs on every tool call, and has no time for argparse.
    if len(sys.argv) == 3 and sys.argv[1] == "hook":
        from handoffs.agents.hooks import answering, events

        if sys.argv[2] in events.PROGRAMS:
            return answering.main(sys.argv[2])
    from handoffs.cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
