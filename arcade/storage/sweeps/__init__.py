"""Sweeps, their trials and their workers.

A transaction that changes a sweep locks its row first. Where it depends on a policy, the caller passes that as a pure
function, which is called under the lock.
"""
