"""Starts, drives, follows and stops runs."""
