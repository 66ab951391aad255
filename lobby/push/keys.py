from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode
from py_vapid import Vapid

from lobby.models import PushKey


def site_key() -> PushKey:
    """It is made when the first player turns notifications on."""
    if key := PushKey.objects.first():
        return key
    pair = Vapid()
    pair.generate_keys()
    point = pair.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    made = {"private_pem": pair.private_pem().decode(), "public": urlsafe_base64_encode(point)}
    return PushKey.objects.get_or_create(pk=1, defaults=made)[0]
