"""Finds and reads the numbers in a picture. Only this package uses OpenCV and RapidOCR."""
