"""Runs one service: `serve.py NAME --config-file FILE`. Debian keeps the launchers in packages that start daemons."""

import os
import sys
from importlib import import_module

WSGI = {
    "keystone": (5000, "keystone.server.wsgi", "initialize_public_application"),
    "placement": (8778, "placement.wsgi", "init_application"),
}
PROGRAMS = {
    "glance": "glance.cmd.api",
    "neutron": "neutron.cmd.eventlet.server",
    "nova": "nova.cmd.api_os_compute",
    "conductor": "nova.cmd.conductor",
    "scheduler": "nova.cmd.scheduler",
    "compute": "nova.cmd.compute",
}

name = sys.argv.pop(1)
if name in WSGI:
    from socketserver import ThreadingMixIn
    from wsgiref.simple_server import WSGIServer, make_server

    class Server(ThreadingMixIn, WSGIServer):
        request_queue_size = 64

    os.environ.update(OS_KEYSTONE_CONFIG_FILES=sys.argv[2], OS_PLACEMENT_CONFIG_DIR="/mnt/etc")
    del sys.argv[1:]
    port, module, factory = WSGI[name]
    make_server("127.0.0.1", port, getattr(import_module(module), factory)(), Server).serve_forever()
else:
    # Neutron finds its drivers by entry point, and Nova only below nova.virt.
    os.makedirs("/tmp/drivers/binder-1.dist-info", exist_ok=True)
    if name == "neutron":
        with open("/tmp/drivers/binder-1.dist-info/entry_points.txt", "w") as points:
            points.write("[neutron.ml2.mechanism_drivers]\nbinder = binder:Binder\n")
        with open("/tmp/drivers/binder-1.dist-info/METADATA", "w") as metadata:
            metadata.write("Name: binder\nVersion: 1\n")
        sys.path.append("/tmp/drivers")
    program = import_module(PROGRAMS[name])
    if name == "compute":
        import_module("nova.virt").__path__.append("/srv")
    program.main()
