"""Where fetched codes came from, and which of them are watched for amendments."""
