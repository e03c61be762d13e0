"""Rules for the values of a chart that could not be fetched. They go by the names that most charts use."""
