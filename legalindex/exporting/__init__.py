"""Everything that can be exported. To add an export, list it in the `EXPORTS` of a module here."""
