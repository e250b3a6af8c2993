from django.urls import path

from handoffs.web.documents import downloads, views

urlpatterns = [
    path("tasks/<str:task>/documents/", views.page, name="documents"),
    path("tasks/<str:task>/documents/<str:ref>/download/", downloads.download, name="document-download"),
    path("tasks/<str:task>/documents/<str:ref>/withdraw/", views.withdraw, name="document-withdraw"),
]
