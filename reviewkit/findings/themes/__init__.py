"""What reviews complain of: find the complaints, choose the themes, and match one to the other."""
