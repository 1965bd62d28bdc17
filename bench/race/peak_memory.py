"""`peak_memory.py FILE SECONDS COMMAND...` runs a command, and writes its peak resident KiB.

The command is killed after that many seconds.

Linux starts a child's peak at its parent's, so the parent has to be this small a process, and not
the one that holds the scene.
"""

import os
import signal
import sys

if __name__ == "__main__":
    path, seconds, *command = sys.argv[1:]
    try:
        child = os.posix_spawnp(command[0], command, os.environ)
    except OSError as error:
        sys.exit(str(error))

    def give_up(*_: object) -> None:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        sys.exit(f"still running after {seconds} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(int(seconds))
    status, usage = os.wait4(child, 0)[1:]
    signal.alarm(0)
    with open(path, "w") as file:
        file.write(str(usage.ru_maxrss))
    code = os.waitstatus_to_exitcode(status)
    sys.exit(code if code >= 0 else f"killed by signal {-code}")
