import gc
import os
import sys
import threading
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "legalindex.settings")
application = get_wsgi_application()

# A decision gives up Python's lock at each of its many queries, and waits this long each time for a thread that is busy
# with a long page. Python's own interval is 5 ms.
sys.setswitchinterval(0.0005)

# Load every page's code now rather than in someone's first request, and spare the collector from walking it again.
reverse("home")
import_module("classifier.health.what_if")
gc.freeze()
threading.Thread(target=import_string("legalindex.web.warming.warm_up"), daemon=True).start()
