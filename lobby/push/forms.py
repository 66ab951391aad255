from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey
from django import forms
from django.utils.http import urlsafe_base64_decode
from django.utils.translation import gettext as _

from lobby.models import PushSubscription
from lobby.push.services import service_of

AUTH_BYTES = 16
POINT_BYTES = 65


class SubscriptionForm(forms.ModelForm[PushSubscription]):
    """The fields of a browser's `PushSubscription`, with its keys in URL-safe base64."""

    class Meta:
        model = PushSubscription
        fields = ["endpoint", "p256dh", "auth"]

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not service_of(endpoint):
            raise forms.ValidationError(_("Speed doesn't know this browser's push service."))
        return endpoint

    def clean_p256dh(self) -> str:
        return self._key("p256dh", POINT_BYTES)

    def clean_auth(self) -> str:
        return self._key("auth", AUTH_BYTES)

    def _key(self, field: str, length: int) -> str:
        text: str = self.cleaned_data[field]
        try:
            key = urlsafe_base64_decode(text)
            if length == POINT_BYTES:
                EllipticCurvePublicKey.from_encoded_point(SECP256R1(), key)
        except ValueError:
            key = b""
        if len(key) != length:
            raise forms.ValidationError(_("This browser sent a key that can't be used."))
        return text
