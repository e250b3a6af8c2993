from django.urls import path

from handoffs.web.record_types import editor, views

urlpatterns = [
    path("projects/<int:project>/types/", views.listing, name="record-types"),
    # No type's name starts with an underscore.
    path("projects/<int:project>/types/_new/", editor.page, name="record-type-new"),
    path("projects/<int:project>/types/<str:name>/", views.page, name="record-type"),
    path("projects/<int:project>/types/<str:name>/edit/", editor.page, name="record-type-edit"),
]
