"""Operations on single pages, and on how the vault stands: save, show, log and status."""
