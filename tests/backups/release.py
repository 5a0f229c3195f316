"""Writes the small backup that is kept of each release: `python -m tests.backups.release FILE`."""

import sys
from pathlib import Path

from benchmarks.site import scratch_site


def main():
    with scratch_site():
        from legalindex.accounts.models import Role
        from legalindex.backups.writing import save_backup
        from legalindex.indexing.filing.undoing import undo_decision
        from tests.judgments.rulings import add_judgments, line
        from tests.library import decide, make_index, make_user, run_jobs, unit

        index, expert = make_index(), make_user(Role.EXPERT, "expert")
        decide(unit(index, "chimneys", 1), expert, "air")
        undo_decision(decision=decide(unit(index, "chimneys", 2), expert, "waste"), expert=expert)
        add_judgments(line())
        assert not run_jobs()
        save_backup(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
