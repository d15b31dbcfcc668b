"""Gathers facts from the user's own machine and files. The rules say what they mean."""

from triage.doctor.probes import add_machine_facts, examine

__all__ = ["add_machine_facts", "examine"]
