def badge(request: object) -> dict[str, int]:
    return {}
