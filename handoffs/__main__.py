import gc
import sys

from handoffs.loading import Loading


def main() -> int:
    # The collector would spend a sixth of a short command on modules: as they load, and again at the exit.
    try:
        # A hook runs on every tool call, and has no time for argparse.
        if len(sys.argv) == 3 and sys.argv[1] == "hook":
            with Loading():
                from handoffs.agents.hooks import answering, events
            if sys.argv[2] in events.PROGRAMS:
                return answering.main(sys.argv[2])
        with Loading():
            from handoffs.cli.main import main as run_command
        return run_command()
    finally:
        gc.freeze()


if __name__ == "__main__":
    sys.exit(main())
