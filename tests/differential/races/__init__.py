"""Verdicts on races, held against runs that record every access to shared memory."""
