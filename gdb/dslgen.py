"""gdb commands that show a kernel's values by their names in the spec.

    gdb -x "$(dslgen --gdb-script)" PROGRAM

The kernel must be generated for a platform with Debug, and compiled with -g. It then keeps a table
in its frame, which packs/targets/debugger.pack lays out. This only reads memory, so it works on a
core file too.
"""

import os
import sys

# gdb runs this as a script, so its folder is not yet among those that modules come from.
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
sys.dont_write_bytecode, was_quiet = True, sys.dont_write_bytecode
import dslgen_commands  # noqa: E402

sys.dont_write_bytecode = was_quiet
dslgen_commands.install()
