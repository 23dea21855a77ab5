"""A Ray cluster of two nodes that talks to nothing but the loopback interface."""

import os
import secrets
import tempfile
from contextlib import contextmanager
from unittest import mock

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name this holds on Linux too. Without it, Ray finds its own address by routing to a public server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Other users of this machine cannot run code on it, and no token is left in the home folder.
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_enable_metrics_collection": "0",
    "RAY_memory_monitor_refresh_ms": "0",
}
NODE = {
    "node_ip_address": "127.0.0.1",
    "num_cpus": 1,
    # On a machine that has one, Ray would ask the cloud's metadata service about it.
    "resources": {"TPU": 0},
    "object_store_memory": 80 << 20,
    "include_dashboard": False,
    "include_log_monitor": False,
    "no_monitor": True,
}


@contextmanager
def two_nodes():
    """Gives the cluster's address. Ray reads the settings when it is imported, so nothing may import it earlier."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, SETTINGS, RAY_TMPDIR=folder):
        import ray
        from ray.cluster_utils import Cluster

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER
        cluster = Cluster()
        try:
            # The API server asks the metadata services which cloud this is, even with the dashboard and reports off.
            with mock.patch.object(ray._private.node.Node, "start_api_server"):
                cluster.add_node(**NODE)
                cluster.add_node(**NODE)
            yield cluster.address
        finally:
            ray.shutdown()
            cluster.shutdown()
