from django.urls import path

from handoffs.web.snapshots import views

urlpatterns = [
    path("tasks/<str:task>/snapshots/", views.listing, name="snapshots"),
    path("tasks/<str:task>/snapshots/<str:ref>/", views.page, name="snapshot"),
]
