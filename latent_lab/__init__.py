"""What the pages share: the course table, the experiment frame, the stage and the theme."""
