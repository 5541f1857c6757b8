"""The dialogs that take results out of Digitpad."""
