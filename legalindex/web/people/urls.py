from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from legalindex.web.access import for_anyone
from legalindex.web.people import signing_in

urlpatterns = [
    path("sign-in/", for_anyone(LoginView.as_view(template_name="people/sign_in.html")), name="sign-in"),
    path("sign-in/<str:secret>/", signing_in.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", for_anyone(LogoutView.as_view()), name="sign-out"),
    path("first-admin/<str:secret>/", signing_in.first_admin, name="first-admin"),
]
