from django.urls import path

from handoffs.web.endpoints import views

urlpatterns = [
    path("projects/<int:project>/endpoints/", views.page, name="endpoints"),
    path("projects/<int:project>/endpoints/<str:name>/", views.edit, name="endpoint"),
    path("projects/<int:project>/endpoints/<str:name>/remove/", views.remove, name="endpoint-remove"),
]
