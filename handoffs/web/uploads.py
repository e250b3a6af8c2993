"""An uploaded transcript, while it is read and afterwards."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from handoffs.models import Upload
from handoffs.web.visit import actors_of, is_htmx, person_of


@login_required
@require_safe
def page(request: HttpRequest, key: str) -> HttpResponse:
    own = Upload.objects.filter(person=person_of(request), project__in=actors_of(request))
    template = "imports/state.html" if is_htmx(request) else "imports/page.html"
    return render(request, template, {"upload": get_object_or_404(own, key=key)})
