"""The certificate that the arena makes for itself. It is kept in the database, so a restored backup has the same."""

import hashlib
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from arena.core.errors import ArenaError
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import resealing
from arena.server.net.sockets import Tls, given_tls

YEARS = 20


def own_tls(database: Database) -> Tls:
    with database.transaction() as sql, resealing(sql, "certificate"):
        if not (row := sql.execute("SELECT certificate, key FROM certificate").fetchone()):
            sql.execute("INSERT INTO certificate VALUES (?, ?)", row := _make())
    with tempfile.TemporaryDirectory() as private:  # `ssl` reads only files
        try:
            (path := Path(private, "own.pem")).write_text("".join(row), encoding="ascii")
            tls = given_tls(path, None)
        except (ArenaError, ValueError, TypeError):
            raise DamageError("the arena's own certificate", database.path) from None
    assert tls is not None
    return tls._replace(fingerprint=hashlib.sha256(ssl.PEM_cert_to_DER_cert(row[0])).hexdigest())


def _make() -> tuple[str, str]:
    """It is known by its fingerprint alone, so it need not name whichever host it is reached at."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Card Arena")])
    since, until = now - timedelta(days=1), now + timedelta(days=365 * YEARS)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), since, until)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem).decode(), private.decode()
