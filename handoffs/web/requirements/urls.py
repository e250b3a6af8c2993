from django.urls import path

from handoffs.web import tasks

urlpatterns = [
    path("tasks/<str:task>/requirements/", tasks.page, name="requirements"),
    path("tasks/<str:task>/requirements/edit/", tasks.page, name="requirements-edit"),
]
