from legalindex.cli import main

main()
