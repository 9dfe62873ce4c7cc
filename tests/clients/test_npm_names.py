"""The npm SDK's own names for its methods name the same operations as Python's."""

import os
import subprocess
from pathlib import Path

import pytest

from memock.schemas.catalog import Catalog
from memock.schemas.contract import load_apis

PROGRAM = Path(__file__).with_name("programs") / "list_methods.cjs"


@pytest.mark.sampled(1)
@pytest.mark.parametrize(("api", "version"), [("zep-v2", "2.22.0"), ("zep-v3", "3.30.0")])
def test_each_operation_has_a_name_in_the_npm_sdk(need, install, installed, api, version):
    npm, packages = (need("npm"), "install", "--ignore-scripts"), [f"@getzep/zep-cloud@{version}"]
    folder = installed(packages, lambda folder: install(*npm, "--prefix", folder, *packages))
    env = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    methods = subprocess.check_output([need("node"), PROGRAM], env=env, text=True).split()
    catalog = Catalog({api: load_apis()[api]})
    named = {operation.id for method in methods for operation in catalog.named(method)}
    assert named == {operation.id for operation in catalog.operations if operation.sdk_method}
