"""Writes the small backup that is kept of each release: `python -m tests.backups.release FILE`."""

import sys
from pathlib import Path

from benchmarks.site import scratch_site


def main():
    with scratch_site():
        from legalindex.backups.writing import save_backup
        from tests.backups.every_kind import fill_site

        fill_site()
        save_backup(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
