"""The REST API. Each module here that has urlpatterns is one resource."""
