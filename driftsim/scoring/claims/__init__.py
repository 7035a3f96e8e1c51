"""Finding what an answer claims, before it is compared with anything."""
