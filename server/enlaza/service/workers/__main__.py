"""Where a worker starts. Its argument is the descriptor of its socket to the pool."""

import signal
import socket
import sys

if __name__ == "__main__":
    # Signals are for the pool's process to act on. The imports take a while, so this comes first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)

    from enlaza.service.workers.process import work

    with socket.socket(fileno=int(sys.argv[1])) as channel:
        channel.set_inheritable(False)
        work(channel)
