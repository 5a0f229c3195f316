from django.apps import AppConfig


class FetchingConfig(AppConfig):
    name = "legalindex.importing.fetching"
    # The name under which databases and backups know these tables.
    label = "provenance"
