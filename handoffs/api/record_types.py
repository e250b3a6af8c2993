from ninja import Router

router = Router(tags=["record types"])
