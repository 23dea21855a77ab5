"""Joins the library into one etho.c and one etho.h."""
