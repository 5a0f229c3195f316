"""Decisions and imported filings, the units that they are about, and the one writer of what follows from them."""
