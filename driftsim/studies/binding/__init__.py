"""Binding drift: whether an agent keeps to one record over the steps of a workflow."""
