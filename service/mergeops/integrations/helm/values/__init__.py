"""Works out which of a release's values its chart reads, and which layer each comes from."""
