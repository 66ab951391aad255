from django.contrib import admin
from django.utils.module_loading import autodiscover_modules

from lobby.models import User
from stats.admin.figures import FromStats
from stats.admin.incidents import IncidentAdmin
from stats.admin.users import PlayersAdmin
from stats.lists import LISTS
from stats.models import Incident

autodiscover_modules("admin")  # The other apps' lists, which these add to.

admin.site.unregister(User)
admin.site.register(User, PlayersAdmin)
admin.site.register(Incident, IncidentAdmin)
for model in {listed.model for listed in LISTS.values()}:
    listing = admin.site.get_model_admin(model)
    listing.list_filter = [FromStats, *listing.list_filter]  # type: ignore[misc]
