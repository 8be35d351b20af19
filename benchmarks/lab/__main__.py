"""Runs variants of the solver over files of levels, and compares each with the first.

A variant is `default`, an ablation such as `no-parts`, `@COMMIT`, a setting of config.py such as
`fess.batch_size=5`, or several of those joined by `+`.

Example: python -m benchmarks.lab levels.xsb --limit 1 --variant no-parts --seeds 2
"""

import argparse
from pathlib import Path

import sokoban
from benchmarks.lab import report
from benchmarks.lab.runs import check_proofs, run_all
from benchmarks.lab.variants import ABLATIONS, ROOT, variant_of
from sokoban._system import usable_cores
from sokoban.solver import OBJECTIVES

TASKS = ("any", *OBJECTIVES, "improve-moves", "improve-pushes")


def parser():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.lab",
        description=__doc__,
        epilog=f"ablations: {' '.join(ABLATIONS)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="levels, in any format")
    add("--task", choices=TASKS, default="any", help="any solution, a proof, or a better solution")
    add("--limit", type=float, default=1, help="for each level, in billions of units of work")
    add("--clock", action="store_true", help="the limit is in CPU seconds, which any commit has")
    add("--base", default="default", help="the variant that the others are compared with")
    add("--variant", action="append", default=[], help="one to compare; may be repeated")
    add("--seeds", type=int, default=0, help="run the base with so many other seeds, to show luck")
    add("--every", type=int, default=1, metavar="N", help="take only every Nth level")
    add("--list", action="store_true", help="name each level that was won or lost")
    add("--plot", metavar="FILE", help="draw the cactus plot there, with matplotlib")
    add("--jobs", type=int, default=usable_cores())
    add("--store", type=Path, default=ROOT / ".lab", help="the folder for builds and results")
    return parser


def main(words=None):
    arguments = parser().parse_args(words)
    store = arguments.store.resolve()
    store.mkdir(parents=True, exist_ok=True)
    names = [arguments.base, *arguments.variant]
    reseeded = [f"{arguments.base}+seed={seed + 1}" for seed in range(arguments.seeds)]
    try:
        named = [
            (f"{file.name} {number}", level)
            for file in arguments.files
            for number, level in enumerate(sokoban.load(file), 1)
        ]
        variants = [variant_of(name, store, arguments.clock) for name in names + reseeded]
    except (ValueError, OSError, sokoban.SokobanError) as error:
        raise SystemExit(f"lab: {error}") from None
    titles, levels = zip(*named[:: arguments.every], strict=True)
    job = levels, arguments.task, arguments.limit, store, arguments.jobs
    results = {variant.name: run_all(variant, *job) for variant in variants}
    check_proofs(results, arguments.task, titles)
    luck = {name: results.pop(name) for name in reseeded}
    print(*report.table(results, luck, titles if arguments.list else None), sep="\n")
    if arguments.plot:
        unit = "seconds" if arguments.clock else "billions of units of work"
        report.draw_cactus(results, unit, arguments.plot)


if __name__ == "__main__":
    main()
