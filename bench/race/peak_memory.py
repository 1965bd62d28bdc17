"""`peak_memory.py FILE COMMAND...` runs a command, and writes its peak resident KiB to the file.

Linux starts a child's peak at its parent's, so the parent has to be this small a process, and not
the one that holds the scene.
"""

import os
import sys

if __name__ == "__main__":
    try:
        child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
    except OSError as error:
        sys.exit(str(error))
    _, status, usage = os.wait4(child, 0)
    with open(sys.argv[1], "w") as file:
        file.write(str(usage.ru_maxrss))
    code = os.waitstatus_to_exitcode(status)
    sys.exit(code if code >= 0 else f"killed by signal {-code}")
