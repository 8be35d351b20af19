"""Compiles the Cython modules. Everything else is in pyproject.toml."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Set here, because a `# cython:` header does not reach the .pxd files.
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}
FLAGS = {"unix": ["-O3", "-g0"], "msvc": ["/O2"]}
# For warnings and sanitizers. Unlike CFLAGS, these come last, so they can override the rest.
EXTRA_FLAGS = os.environ.get("SOKOBAN_CFLAGS", "").split()


class BuildExtensions(build_ext):
    """Also leaves each module in the checkout, which `python -m sokoban` imports when run there."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.force = True  # `build/` outlives a pip run, and would hide changed flags.
        self.parallel = self.parallel or True

    def build_extension(self, extension: Extension) -> None:
        extension.extra_compile_args = FLAGS.get(self.compiler.compiler_type, []) + EXTRA_FLAGS
        extension.extra_link_args = EXTRA_FLAGS
        super().build_extension(extension)
        in_checkout = Path(self.get_ext_filename(extension.name))
        # Copy, then rename: writing over a module would crash a process that has loaded it.
        copy = shutil.copy(self.get_ext_fullpath(extension.name), f"{in_checkout}.new")
        os.replace(copy, in_checkout)


setup(
    ext_modules=cythonize("sokoban/**/*.pyx", build_dir="build", compiler_directives=DIRECTIVES),
    cmdclass={"build_ext": BuildExtensions},
)
