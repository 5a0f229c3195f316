import os
import sys
import threading

from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "legalindex.settings")
application = get_wsgi_application()

# A decision gives up Python's lock at each of its many queries, and waits this long each time for a thread that is busy
# with a long page. Python's own interval is 5 ms.
sys.setswitchinterval(0.0005)

# Load every page's code now rather than in someone's first request.
reverse("home")
warming = threading.Thread(target=import_string("legalindex.web.warming.warm_up"), daemon=True)
warming.start()
