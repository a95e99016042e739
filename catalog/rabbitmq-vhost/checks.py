from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

# Logs in and, if given a name, sends itself a message through an exchange and a queue of that name.
CLIENT = """
import sys, pika
user, password, vhost, *names = sys.argv[1:]
try:
    login = pika.PlainCredentials(user, password)
    channel = pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", 5672, vhost, login)).channel()
    channel.confirm_delivery()
    for name in names:
        channel.queue_declare(name, exclusive=True)
        channel.exchange_declare(name, auto_delete=True)
        channel.queue_bind(name, name)
        channel.basic_publish(name, name, b"hello")
        assert channel.basic_get(name, auto_ack=True)[2] == b"hello"
    channel.connection.close()
    print("works")
except pika.exceptions.AMQPError as error:
    print(repr(error))
"""
SHOP = 'shop "$(cat /etc/shop/amqp-password)"'
BILLING = "billing cedar-window-64"


def client(login, vhost, name=""):
    return f"python3 -IB - {login} {vhost} {name} <<'END'{CLIENT}END\n"


def test_billing(nodes):
    """billing still uses its virtual host."""
    prints(nodes["node1"], client(BILLING, "billing", "invoices"), "works", seconds=90)


def test_shop(nodes):
    """shop sends and receives through its own exchange and queue."""
    prints(nodes["node1"], client(SHOP, "orders", "shop.new"), "works", seconds=10)


def test_least_rights(nodes):
    """shop cannot use other names or other virtual hosts, and has no role in the broker's management."""
    node = nodes["node1"]
    for name in ("stock", "shopping", "old.shop.new"):
        assert "ACCESS_REFUSED" in node.check_output(client(SHOP, "orders", name)), f"shop may use {name}"
    for vhost in ("/", "billing"):
        assert "works" not in node.check_output(client(SHOP, vhost)), f"shop gets into {vhost}"
    assert "shop\t[]" in node.check_output("rabbitmqctl --quiet list_users")


def test_no_guest(nodes):
    """guest cannot log in, even from the host itself."""
    prints(nodes["node1"], client("guest guest", "/"), "ACCESS_REFUSED", seconds=5)


def test_password_file(nodes):
    """The account shop can read its password, and other accounts cannot."""
    assert nodes["node1"].run("runuser -u shop -- test -r /etc/shop/amqp-password").succeeded
    assert nodes["node1"].run("runuser -u nobody -- test -r /etc/shop/amqp-password").failed
