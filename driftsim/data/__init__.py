"""The bundled task suites."""
