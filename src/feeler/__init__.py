"""Tells a robot what is around it, without a camera."""
