"""Hands a plan's rules to Soufflé's binary."""
