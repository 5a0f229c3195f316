"""What an expert is asked next: leases, assignments, the inbox, second looks and shortlists."""
