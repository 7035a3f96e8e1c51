"""Datasets for the Hugging Face Hub, and their cards."""
