"""The command line.

Judge mode imports this package, so it imports nothing here.
"""

COMMANDS: dict[str, tuple[str, str]] = {
    "solve": ("Solve files of levels.", "levels.xsb --optimal pushes -o solved.sok"),
    "check": ("Replay answers, or check a problem setter's input.", "tests.in mine.out"),
    "test": (
        "Test solvers as a judge would: your own, or a class's.",
        "--time-limit 2 -- ./solver",
    ),
    "improve": ("Shorten solutions.", "solved.sok --for pushes -o better.sok"),
    "hint": (
        "Give the next push, or say why the game is lost.",
        "levels.xsb --level 3 --moves urR",
    ),
    "inspect": ("Report on levels: optima, unused floor, duplicates and difficulty.", "draft.xsb"),
    "convert": (
        "Write levels in another format, or merge files.",
        "a.sok b.slc --unique -o all.sok",
    ),
    "generate": ("Make solvable levels to order.", "--rows 10 --cols 10 --boxes 4 --count 100"),
    "show": ("Draw a level and play its solution.", "levels.xsb --level 3 -o replay.html"),
}
"""Each command's name, which is also its module's, with its summary and an example's arguments."""
