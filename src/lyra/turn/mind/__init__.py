"""What reflect, plan, draft and refine share."""
