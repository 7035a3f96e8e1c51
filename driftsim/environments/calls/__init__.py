"""What environments whose tools have JSON Schemas share."""
