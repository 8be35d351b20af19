"""Compiles the Cython modules. Everything else is in pyproject.toml."""

import os
import shutil
from contextlib import nullcontext
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory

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
    "freethreading_compatible": True,
}
FLAGS = {"unix": ["-O3", "-g0"], "msvc": ["/O2"]}
# For warnings and sanitizers. Unlike CFLAGS, these come last, so they can override the rest.
EXTRA_FLAGS = os.environ.get("SOKOBAN_CFLAGS", "").split()
IS_READ_ONLY = not os.access(".", os.W_OK)


class BuildExtensions(build_ext):
    """Also leaves each module in the checkout, which `python -m sokoban` imports when run there."""

    def finalize_options(self) -> None:
        super().finalize_options()
        # `build/` outlives a pip run, and only a change of the flags makes all of it stale.
        stamp, flags = Path(self.build_temp, "flags"), repr((FLAGS, EXTRA_FLAGS))
        if not stamp.exists() or stamp.read_text() != flags:
            for module in Path(self.build_lib).rglob(f"*{EXTENSION_SUFFIXES[0]}"):
                module.unlink()
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.write_text(flags)
        self.parallel = self.parallel or True

    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "msvc" and not self.compiler.initialized:
            self.compiler.initialize()  # Or each thread of the build would, and that is an error.
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        extension.extra_compile_args = FLAGS.get(self.compiler.compiler_type, []) + EXTRA_FLAGS
        extension.extra_link_args = EXTRA_FLAGS
        super().build_extension(extension)
        if not IS_READ_ONLY:
            in_checkout = Path(self.get_ext_filename(extension.name))
            # Copy, then rename: writing over a module would crash a process that has loaded it.
            copy = shutil.copy(self.get_ext_fullpath(extension.name), f"{in_checkout}.new")
            os.replace(copy, in_checkout)


with TemporaryDirectory() if IS_READ_ONLY else nullcontext("build") as build:
    elsewhere = {"build": {"build_base": build}, "egg_info": {"egg_base": build}}
    setup(
        ext_modules=cythonize("sokoban/**/*.pyx", build_dir=build, compiler_directives=DIRECTIVES),
        cmdclass={"build_ext": BuildExtensions},
        options=elsewhere if IS_READ_ONLY else {},
    )
