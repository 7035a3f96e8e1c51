"""What a call costs, when that is known."""

from driftsim.models.protocol import ModelName, Response
from driftsim.models.settings import RoleSettings


def cost_of(response: Response, name: ModelName, settings: RoleSettings) -> float | None:
    """In US dollars. None when the price or the token counts are unknown."""
    read, written = response.input_tokens, response.output_tokens
    if read is None or written is None:
        return None
    if settings.input_price is not None and settings.output_price is not None:
        cached = 0 if settings.cached_price is None else response.cache_read_tokens
        paid = (read - cached) * settings.input_price + cached * (settings.cached_price or 0)
        return (paid + written * settings.output_price) / 1e6
    import genai_prices  # Its price list is bundled, and slow to load.

    provider, model = name.provider, name.model
    if provider == "litellm":
        provider, model = model.split("/", 1) if "/" in model else ("", model)
    usage = genai_prices.Usage(
        input_tokens=read,
        output_tokens=written,
        cache_read_tokens=response.cache_read_tokens,
        cache_write_tokens=response.cache_write_tokens,
    )
    try:
        if name.url:  # Only that host's own price will do. Another's, for a model of that name, could be anything.
            return float(genai_prices.calc_price(usage, model, provider_api_url=name.endpoint).total_price)
        return float(
            genai_prices.calc_price(usage, model, provider_id=provider.removesuffix("_ai") or None).total_price
        )
    except (LookupError, ValueError):  # The second: the counts contradict each other.
        return None


def has_price(name: ModelName, settings: RoleSettings) -> bool:
    return cost_of(Response(input_tokens=1, output_tokens=1), name, settings) is not None
