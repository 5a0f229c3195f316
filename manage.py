#!/usr/bin/env python
from legalindex.cli import main

if __name__ == "__main__":
    main()
