from django.urls import path

from handoffs.web.comparison import attesting, views

urlpatterns = [
    path("tasks/<str:task>/comparison/", views.page, name="comparison"),
    path("tasks/<str:task>/comparison/export.csv", views.export, {"format": "csv"}, name="comparison-csv"),
    path("tasks/<str:task>/comparison/export.xlsx", views.export, {"format": "xlsx"}, name="comparison-xlsx"),
    path("tasks/<str:task>/comparison/cell/", attesting.page, name="comparison-cell"),
    path("tasks/<str:task>/comparison/evidence/<str:ref>/", views.evidence, name="comparison-evidence"),
]
