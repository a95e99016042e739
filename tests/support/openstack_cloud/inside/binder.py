"""A Neutron driver that binds every port. There is no switch behind it."""

from neutron_lib.plugins.ml2 import api


class Binder(api.MechanismDriver):
    connectivity = "l2"  # or else no port without an address is bound

    def initialize(self):
        pass

    def bind_port(self, context):
        context.set_binding(context.segments_to_bind[0][api.ID], "bridge", {}, status="ACTIVE")
