"""The command line, with a module for each command.

A command's module has `add_arguments(parser)` and `run(arguments)`, which returns the exit status.
Judge mode imports this package, so it imports nothing here.
"""

COMMANDS: dict[str, str] = {
    "solve": "Solve files of levels.",
    "check": "Replay answers, or check a problem setter's input.",
    "test": "Test your own solver as a judge would.",
    "improve": "Shorten solutions.",
    "hint": "Give the next push from a position, or say that it is dead.",
    "convert": "Write levels in another format, or merge files.",
    "generate": "Make solvable levels to order.",
    "show": "Draw a level and play its solution.",
}
"""Each command's name, which is also its module's, and its summary."""
