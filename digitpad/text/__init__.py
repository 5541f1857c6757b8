"""Tables and sentences that the window and the commands share."""
