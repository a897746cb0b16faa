"""What Lyra remembers: the journal, and recall over it."""
