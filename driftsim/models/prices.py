"""What a call costs, when that is known."""

from driftsim.models.protocol import ModelName, Response
from driftsim.models.settings import RoleSettings


def cost_of(response: Response, name: ModelName, settings: RoleSettings) -> float | None:
    """In US dollars. None when the price or the token counts are unknown."""
    read, written = response.input_tokens, response.output_tokens
    if read is None or written is None:
        return None
    if settings.input_price is not None and settings.output_price is not None:
        return (read * settings.input_price + written * settings.output_price) / 1e6
    if name.url:  # Another host's price for a model of that name could be anything.
        return None
    import genai_prices  # Its price list is bundled, and slow to load.

    provider, _, model = name.model.rpartition("/") if name.provider == "litellm" else (name.provider, "", name.model)
    try:
        usage = genai_prices.Usage(input_tokens=read, output_tokens=written)
        return float(genai_prices.calc_price(usage, model, provider_id=provider.partition("/")[0] or None).total_price)
    except LookupError:
        return None


def has_price(name: ModelName, settings: RoleSettings) -> bool:
    return cost_of(Response(input_tokens=1, output_tokens=1), name, settings) is not None
