"""One module for each rule, named after its id."""
