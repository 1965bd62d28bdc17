"""The tests' own Ray, which listens on loopback alone and reports to nobody."""

import os

import pytest

# Ray reads the second as it is imported. Without it, 127.0.0.1 means the machine's outward address.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

import ray

import models


@pytest.fixture(scope="session", autouse=True)
def own_ray(tmp_path_factory):
    # Even with statistics off, Ray asks clouds' metadata servers where it runs unless this exists.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ["HOME"] = str(home)
    ray.cloudpickle.register_pickle_by_value(models)
    ray.init(
        "local",
        num_cpus=3,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
        object_store_memory=100 << 20,
    )
    yield
    ray.shutdown()
