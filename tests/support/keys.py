"""Keys made by the real tools, at test time."""

import hashlib
import random
import string
import subprocess

SCRIPT = """
openssl genrsa -out rsa.pem 2048
openssl ecparam -name prime256v1 -genkey -out ec.pem
openssl genpkey -algorithm ed25519 -out ed25519.pem
for key in rsa ec ed25519; do
    openssl pkey -in $key.pem -pubout -outform DER -out $key.spki
    openssl pkey -in $key.pem -outform DER -out $key.der
done
openssl pkey -in rsa.pem -pubout -out public.pem
openssl rsa -in rsa.pem -traditional -out pkcs1.pem
openssl pkcs8 -topk8 -nocrypt -in rsa.pem -outform DER -out pkcs8.der
openssl rsa -in rsa.pem -traditional -aes128 -passout pass:test -out locked-pkcs1.pem
openssl pkcs8 -topk8 -in rsa.pem -passout pass:test -out locked-pkcs8.pem
openssl pkcs8 -topk8 -in rsa.pem -passout pass:test -outform DER -out locked.der
openssl req -x509 -key rsa.pem -subj /CN=authority -out ca.crt
openssl req -x509 -key ec.pem -subj /CN=leaf -CA ca.crt -CAkey rsa.pem -addext basicConstraints=CA:FALSE -out leaf.crt
openssl x509 -in ca.crt -outform DER -out ca.der
openssl req -new -key rsa.pem -subj /CN=request -out request.csr
openssl pkcs12 -export -in ca.crt -inkey rsa.pem -passout pass: -out open.p12
openssl pkcs12 -export -in ca.crt -inkey rsa.pem -passout pass:test -out locked.p12
openssl pkcs12 -export -in ca.crt -nokeys -passout pass:test -out trust.p12
install -m 600 rsa.pem openssh && ssh-keygen -p -N '' -f openssh
install -m 600 rsa.pem locked-openssh && ssh-keygen -p -a 1 -N testing -f locked-openssh
ssh-keygen -t ed25519 -N '' -f id_ed25519
wg genkey > wg && wg pubkey < wg > wg.pub && wg genpsk > wg.psk
for method in 1 5 6 apr1; do openssl passwd -$method test; done > hashes
export GNUPGHOME=$(mktemp -d)
trap 'gpgconf --kill all; rm -r "$GNUPGHOME"' EXIT
gpg --batch --passphrase '' --quick-generate-key test ed25519
gpg --export-secret-keys > secret.gpg && gpg --armor --export-secret-keys > secret.asc
gpg --export > public.gpg && gpg --armor --export > public.asc
cat "$GNUPGHOME"/private-keys-v1.d/* > agent.key
"""


def make_keys(folder):
    subprocess.run(["sh", "-ec", SCRIPT], cwd=folder, check=True, capture_output=True)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def noise(length, alphabet=string.ascii_letters + string.digits):
    """The same random characters in every run."""
    return "".join(random.Random(length).choices(alphabet, k=length))
