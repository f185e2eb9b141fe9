"""A task for worker processes, in a file that is quick to import."""

import os
import re
import signal
import time


def obey(orders):
    for order in orders:
        if order == "sleep":
            time.sleep(100)
        elif order == "spin":  # In C, where no other thread of Python gets a turn.
            re.match("(a*)*b", "a" * 100)
        elif order == "hoard":
            bytearray(1 << 30)
        elif order == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        elif order == "raise":
            raise ValueError("as\nordered")
        elif order == "print":
            print("not part of the answer", flush=True)
    return [order.upper() for order in orders]
