"""Fit the constants of `difficulty` to easy and hard levels, and test those that are in use.

python -m benchmarks.difficulty --fit EASY HARD --test EASY HARD --order FILE...

Each is a file or a folder. The fit is a logistic regression, scaled so that the first factor has
the power 1 and the median hard level gets 100. Test on levels that it was not fitted on.
"""

import argparse

import numpy as np

import sokoban
from sokoban.generator.difficulty import factors

NEWTON_STEPS = 20


def inspected(path):
    """Return each level that is solved within a second, with its inspection."""
    pairs = [(level, sokoban.inspect(level, time_limit=1)) for level in sokoban.stream(path)]
    solved = [(level, found) for level, found in pairs if found.solvable]
    proved = sum(found.fewest_moves is not None for _, found in solved)
    print(f"{path}: {len(pairs):,} levels, {len(solved):,} solved, {proved:,} in the fewest moves")
    return solved


def fit(easy, hard):
    logs = np.log([factors(level, len(found.solution)) for level, found in easy + hard])
    is_hard = np.arange(len(logs)) >= len(easy)
    columns = np.column_stack([logs, np.ones(len(logs))])
    weights = np.zeros(columns.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-columns @ weights))
        hessian = columns.T * chance * (1 - chance) @ columns
        weights += np.linalg.solve(hessian, columns.T @ (is_hard - chance))
    powers = np.round(weights[:-1] / weights[0], 2)
    return 100 / np.median(np.exp(logs[is_hard] @ powers)), powers


def ranks(values):
    """Rank from 1. Equal values share the mean of their ranks."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[inverse]


def area_under_roc(easy, hard):
    return (ranks(hard + easy)[: len(hard)].mean() - (len(hard) + 1) / 2) / len(easy)


def measures(pairs):
    names = "difficulty", "detours", "box_lines", "box_changes"
    values = {name: [getattr(found, name) for _, found in pairs] for name in names}
    return values | {"moves": [len(found.solution) for _, found in pairs]}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--fit", nargs=2, metavar=("EASY", "HARD"))
    parser.add_argument("--test", nargs=2, metavar=("EASY", "HARD"))
    parser.add_argument("--order", nargs="+", default=[], help="collections that grow harder")
    arguments = parser.parse_args()
    if arguments.fit:
        scale, powers = fit(*map(inspected, arguments.fit))
        print(f"  scale {scale:.1f}, powers {powers}")
    if arguments.test:
        easy, hard = (measures(inspected(path)) for path in arguments.test)
        for name in easy:
            area = area_under_roc(easy[name], hard[name])
            medians = f"{np.median(easy[name]):g} and {np.median(hard[name]):g}"
            print(f"  {name}: area under the ROC curve {area:.3f}, medians {medians}")
    for path in arguments.order:
        for name, values in measures(inspected(path)).items():
            correlation = np.corrcoef(ranks(values), np.arange(len(values)))[0, 1]
            print(f"  {name}: Spearman's correlation with the order {correlation:.2f}")


if __name__ == "__main__":
    main()
