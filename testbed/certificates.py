"""A certificate for servers that tests run with TLS."""

import subprocess

from testbed import needs


def self_signed_certificate(folder):
    """The paths of a new certificate for localhost, and of its key."""
    certificate, key = folder / "fullchain.pem", folder / "privkey.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    request += " -addext subjectAltName=DNS:localhost"
    command = [needs.program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key
