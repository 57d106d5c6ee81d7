"""`reconcile`: lists the passages to compare, and records the verdicts on them."""
