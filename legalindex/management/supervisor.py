"""The worker processes that `serve` keeps running beside the web server."""

import subprocess
import sys
import threading


class Supervisor:
    def __init__(self, queues: tuple[str, ...]) -> None:
        self._workers = {queue: self._start(queue) for queue in queues}
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._restart_the_dead, daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        self._stopped.set()
        self._watcher.join()
        for worker in self._workers.values():
            # Jobs are safe to run twice, so there is no need to wait for one.
            worker.kill()
            worker.wait()

    def _restart_the_dead(self) -> None:
        while not self._stopped.wait(1):
            for queue, worker in self._workers.items():
                if worker.poll() is not None:
                    self._workers[queue] = self._start(queue)

    @staticmethod
    def _start(queue: str) -> subprocess.Popen[bytes]:
        # The worker watches this pipe, and ends when it closes: it never outlives a killed server.
        command = [sys.executable, "-m", "legalindex", "worker", "--queue", queue, "--supervised"]
        # A group of its own keeps Ctrl+C from it. A session of its own would make Linux ignore its low priority.
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0)
