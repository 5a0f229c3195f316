"""Everything in one file that either database can take in.

The file is a ZIP. `manifest.json` gives the format, the migrations that the database had, and each table's columns
and number of rows. `tables/APP.MODEL.jsonl` has a JSON array a row, and `files/` is a copy of the storage.
A later version restores it by making the tables as they were then, loading the rows, and migrating on.
"""
