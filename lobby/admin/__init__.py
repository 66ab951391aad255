from allauth.account.admin import EmailAddress
from django.contrib import admin

from lobby.admin.invites import InviteAdmin, WelcomeLinkAdmin
from lobby.admin.reports import ReportAdmin
from lobby.admin.users import LoginForm, UserAdmin
from lobby.models import Invite, Report, User, WelcomeLink

admin.site.login_form = LoginForm
admin.site.register(User, UserAdmin)
admin.site.register(Report, ReportAdmin)
admin.site.register(Invite, InviteAdmin)
admin.site.register(WelcomeLink, WelcomeLinkAdmin)
admin.site.unregister(EmailAddress)  # Always empty: an email is kept on its user.
