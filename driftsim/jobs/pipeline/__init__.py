"""The steps that every job which writes a run goes through."""
