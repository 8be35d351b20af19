"""Variants side by side, as a table and as a cactus plot."""

from math import comb
from statistics import geometric_mean

COLUMNS = [
    "variant",
    "solved",
    "won",
    "lost",
    "chance",
    "work",
    "worst",
    "moves",
    "pushes",
    "MB",
    "ns/unit",
]
SIGNIFICANT = 0.05


def changes(runs, base):
    """Return the numbers of the levels that were won, and of those that were lost."""
    steps = [run.is_settled - before.is_settled for run, before in zip(runs, base, strict=True)]
    return ([number for number, step in enumerate(steps) if step == way] for way in (1, -1))


def chance(won, lost):
    """Return how often a fair coin gives as uneven a result (the sign test)."""
    tail = sum(comb(won + lost, count) for count in range(min(won, lost) + 1))
    return min(1, 2 * tail / 2 ** (won + lost))


def ratio(runs, base, field):
    """Return the geometric mean over the levels that both have settled."""
    pairs = [pair for pair in zip(runs, base, strict=True) if all(run.is_settled for run in pair)]
    pairs = [[getattr(run, field) for run in pair] for pair in pairs]
    return geometric_mean([new / old for new, old in pairs if new and old] or [1])


def row(name, runs, base):
    won, lost = map(len, changes(runs, base))
    costs = [run.cost for run in runs]
    return [
        name,
        f"{sum(run.is_settled for run in runs)}/{len(runs)}",
        won,
        lost,
        f"{chance(won, lost):.2f}",
        f"{sum(costs):.3f} x{ratio(runs, base, 'cost'):.2f}",
        f"{max(costs):.3f}",
        f"x{ratio(runs, base, 'moves'):.4f}",
        f"x{ratio(runs, base, 'pushes'):.4f}",
        max(run.memory for run in runs) >> 20,
        f"{sum(run.seconds for run in runs) / (sum(costs) or 1):.2f}",
    ]


def table(results, reseeded, names):
    """Yield the lines that compare each of the `results` with the first.

    Args:
        reseeded: The results of the first with other seeds.
        names: Of the levels. With them, each win and loss is listed.
    """
    base = next(iter(results.values()))
    rows = [COLUMNS, *(row(name, runs, base) for name, runs in (results | reseeded).items())]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  ".join(f"{cell:<{width}}" for cell, width in zip(cells, widths, strict=True))
    luck = [len(won) - len(lost) for won, lost in (changes(one, base) for one in reseeded.values())]
    for name, runs in [*results.items()][1:]:
        won, lost = changes(runs, base)
        gain = len(won) - len(lost)
        if luck:
            is_real = abs(gain) > max(map(abs, luck)) and chance(len(won), len(lost)) < SIGNIFICANT
            yield f"{name}: {gain:+} is {'more than' if is_real else 'within'} what luck does"
        for word, numbers in (("won", won), ("lost", lost)) if names else ():
            yield f"{name} {word}: {', '.join(names[number] for number in numbers) or 'none'}"


def draw_cactus(results, unit, path):
    """Plot how many levels each variant settles within each limit."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, runs in results.items():
        costs = sorted(run.cost for run in runs if run.is_settled)
        axes.step(costs, range(1, len(costs) + 1), where="post", label=name.replace("$", r"\$"))
    axes.set(xscale="log", xlabel=f"Limit for each level, in {unit}", ylabel="Levels solved")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path)
