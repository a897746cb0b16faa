"""What she does while idle: tidying facts, the story so far, and open thoughts."""
