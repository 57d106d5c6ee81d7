"""Source, text, brief, plan, check, pages: everything that `ingest`, `apply` and `gather` do."""
