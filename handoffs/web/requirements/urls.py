from django.urls import path

from handoffs.web.requirements import editor, messaging, page

urlpatterns = [
    path("tasks/<str:task>/requirements/", page.page, name="requirements"),
    path("tasks/<str:task>/requirements/edit/", editor.page, name="requirements-edit"),
    path("tasks/<str:task>/requirements/message/", messaging.send, name="requirements-message"),
    path("tasks/<str:task>/requirements/<str:ref>/confirm/", page.confirm, name="requirements-confirm"),
    path("tasks/<str:task>/requirements/<str:ref>/dismiss/", page.dismiss, name="requirements-dismiss"),
    path("tasks/<str:task>/requirements/<str:ref>/pass-on/", page.pass_on, name="requirements-pass-on"),
]
