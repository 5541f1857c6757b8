"""Data that ships with Digitpad. This file only lets setuptools install the folder."""
