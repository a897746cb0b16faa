"""What thumbs and reactions teach her. The weights are derived, never stored."""
