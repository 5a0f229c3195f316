"""Time, peak memory and queries of every page, API call, command and job, at two sizes of library."""
