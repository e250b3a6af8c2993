from django.contrib.auth.views import LogoutView
from django.urls import include, path

from handoffs.web import account, acting, actions, delegations, inbox, new_task, review, search, standing, tasks

urlpatterns = [
    path("", inbox.page, name="inbox"),
    path("signin/", account.SignIn.as_view(), name="signin"),
    path("signin/<str:secret>/", account.by_link),
    path("signout/", LogoutView.as_view(), name="signout"),
    path("account/", account.page, name="account"),
    path("projects/<int:project>/policy/", account.set_policy, name="project-policy"),
    path("projects/<int:project>/rules/", standing.page, name="standing-rules"),
    path("projects/<int:project>/rules/<int:rule>/remove/", standing.remove, name="standing-rule-remove"),
    path("tasks/", tasks.listing, name="tasks"),
    path("tasks/new/", new_task.page, name="new-task"),
    path("tasks/<str:task>/", tasks.page, name="task"),
    path("tasks/<str:task>/do/<slug:name>/", acting.act, name="task-act"),
    path("tasks/<str:task>/records/<str:ref>/", tasks.record, name="record"),
    path("tasks/<str:task>/records/<str:ref>/<slug:name>/", acting.act, name="record-act"),
    path("tasks/<str:task>/actions/", actions.listing, name="actions"),
    path("tasks/<str:task>/actions/<str:ref>/", actions.page, name="action"),
    path("tasks/<str:task>/delegations/", delegations.page, name="delegations"),
    path("tasks/<str:task>/runs/<str:key>/", tasks.run, name="run"),
    path("tasks/<str:task>/search/", search.page, name="search"),
    path("tasks/<str:task>/steps/<str:ref>/", search.step, name="step"),
    path("tasks/<str:task>/handoffs/<int:number>/", review.page, name="handoff"),
    path("tasks/<str:task>/handoffs/<int:number>/status/", review.status, name="handoff-status"),
    path("", include("handoffs.web.requirements.urls")),
    path("", include("handoffs.web.comparison.urls")),
    path("", include("handoffs.web.documents.urls")),
    path("", include("handoffs.web.snapshots.urls")),
    path("", include("handoffs.web.record_types.urls")),
    path("", include("handoffs.web.endpoints.urls")),
]
