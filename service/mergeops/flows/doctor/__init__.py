"""`mergeops doctor`: one module for each thing that the server depends on."""
