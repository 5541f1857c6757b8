"""What the views show and change. Nothing here is a widget."""
