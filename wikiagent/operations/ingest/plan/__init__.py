"""Plans: the brief that asks for one, its schema, the checker and the writer."""
