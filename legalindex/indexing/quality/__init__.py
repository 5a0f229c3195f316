"""How good the filings are: spot checks, double review, provisional filing, doubts and progress."""
