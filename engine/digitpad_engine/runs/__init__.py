"""What a run is, and its store on disk."""
