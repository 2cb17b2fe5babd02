"""Trains the benchmark's baseline, scores Generals on its test sets, and enters one in a league."""

import argparse
import sys
import time
from importlib import import_module
from pathlib import Path

from .. import ArrayPolicy, league, tasks
from . import reports, training
from .baseline import Baseline


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def _new_file(text: str) -> Path:
    """Checked before the work, which is long."""
    path = Path(text)
    if path.exists():
        raise argparse.ArgumentTypeError(f"{text} is there already; remove it, or name another")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m warhive.benchmark", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    train = commands.add_parser("train", help="train the baseline by self-play")
    train.add_argument("--out", type=_new_file, default="baseline.json")
    train.add_argument("--rounds", type=_count, default=training.ROUNDS)
    train.add_argument("--battles", type=_count, default=training.BATTLES, help="in each round")
    train.add_argument("--seed", type=_count, default=1)
    report = commands.add_parser("report", help="print a table of scores on the test sets")
    report.add_argument("baseline", nargs="?")
    delay = commands.add_parser("delay", help="plot the baseline's score as delay rises")
    delay.add_argument("baseline")
    delay.add_argument("--out", type=_new_file, default="delay.png")
    for it, battles in ((report, 40), (delay, 32)):
        it.add_argument("--battles", type=_count, default=battles, help="for each task")
        it.add_argument("--tasks", nargs="+", choices=tasks(), default=tasks(), metavar="TASK")
    enter = commands.add_parser("league", help="enter the baseline in a league")
    enter.add_argument("baseline")
    enter.add_argument("--rivals", nargs="+", default=["Balanced", "FrontalAttack", "Paper"])
    enter.add_argument("--battles", type=_count, default=20, help="for each pair")
    enter.add_argument("--out", help="a folder for the games and a page")
    return parser


def _train(arguments: argparse.Namespace) -> None:
    def report(done: int, _: Baseline) -> None:
        minutes = (time.monotonic() - started) / 60
        print(f"Round {done} of {arguments.rounds}, after {minutes:.1f} min", flush=True)

    started = time.monotonic()
    baseline = training.train(
        arguments.rounds, arguments.battles, seed=arguments.seed, report=report
    )
    baseline.save(arguments.out)


def _run(arguments: argparse.Namespace) -> None:
    match arguments.command:
        case "train":
            _train(arguments)
        case "report":
            own = None if arguments.baseline is None else Baseline.load(arguments.baseline)
            for line in reports.table(own, arguments.tasks, arguments.battles):
                print(line, flush=True)
        case "delay":
            # It fails now if it is missing, and not after the battles.
            import_module("matplotlib")
            scores = reports.by_delay(
                Baseline.load(arguments.baseline), arguments.tasks, arguments.battles
            )
            for delay, it in scores.items():
                print(f"At {delay} s for each 100 m he wins {it.won} of {it.battles}.")
            reports.plot(scores, arguments.out)
        case "league":
            entrants = {
                Path(arguments.baseline).stem: ArrayPolicy(Baseline.load(arguments.baseline))
            }
            rows = league(entrants, arguments.battles, rivals=arguments.rivals, out=arguments.out)
            for row in rows:
                print("{name:20} {rating:5.0f} ({low:.0f} to {high:.0f})".format(**row))


if __name__ == "__main__":
    try:
        _run(_parser().parse_args())
    except ModuleNotFoundError as missing:
        sys.exit(f'error: this needs {missing.name}, from the extra "warhive[benchmark]"')
    except (OSError, ValueError) as error:
        sys.exit(f"error: {str(error).removeprefix('error: ')}")
