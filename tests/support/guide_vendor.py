"""Follows docs/guides/adding-a-vendor.md in a copy of the package."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/guides/adding-a-vendor.md").read_text()
KEY = {"X-API-Key": "k"}


def block(language, index=0):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[index]


def save_contract(package, url):
    """Step 2. `url` is that of a mock with the example as its --spec."""
    command = block("sh", 1).replace("http://127.0.0.1:8765", url)
    subprocess.run(command, shell=True, cwd=package, check=True)
    return package / "schemas/acme/openapi.json"


def add_folders(package, contract):
    """Steps 3 to 6."""
    for command in re.findall(r"```sh\n(mkdir \w+/vendors/.*)", GUIDE):
        subprocess.run(command, shell=True, cwd=package, check=True)
    for name, code in re.findall(r"`(\S+/acme/\S+)`:\n\n```\w+\n(.*?)```", GUIDE, re.DOTALL):
        (package / name).write_text(code)
    document = json.loads(contract.read_text())
    for path, method in [("/v1/memories", "post"), ("/v1/memories/{memory_id}", "delete")]:
        document["paths"][path][method]["x-effect"] = "owned"
    contract.write_text(json.dumps(document))
