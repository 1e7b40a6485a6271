#!/usr/bin/python3
"""Usage: consume-user-data.py DIR

Has cloud-init's own code take in DIR/user-data, with DIR in place of /var/lib/cloud. That stores the scripts and runs
the boothooks. No module runs, and no data source is asked. Prints the merged config, the users and any warnings as JSON.
"""
import json
import logging
import pathlib
import sys

import cloudinit
from cloudinit import distros, helpers, stages, util
from cloudinit.distros import ug_util
from cloudinit.sources.DataSourceNone import DataSourceNone

home = pathlib.Path(sys.argv[1])
warnings = []
collector = logging.Handler(logging.WARNING)
collector.emit = lambda record: warnings.append(record.getMessage())
logging.getLogger().addHandler(collector)

image = util.read_conf(str(pathlib.Path(cloudinit.__file__).parents[5] / "etc/cloud/cloud.cfg"))
image["system_info"]["paths"] = {"cloud_dir": str(home), "run_dir": str(home)}
init = stages.Init()
init._cfg = image
distro = distros.fetch("debian")("debian", image["system_info"], helpers.Paths({}))
init.datasource = DataSourceNone(image, distro, init.paths)
init.datasource.userdata_raw = (home / "user-data").read_bytes()
init._paths = helpers.Paths(image["system_info"]["paths"], init.datasource)
pathlib.Path(init.paths.get_runpath("instance_data_sensitive")).write_text('{"v1": {"distro": "debian"}}')
init._consume_userdata()

config = util.mergemanydict([util.read_conf(init.paths.get_ipath("cloud_config")), image])
printed = json.loads(json.dumps(config))
users, _ = ug_util.normalize_users_groups(config, distro)
print(json.dumps({"config": printed, "users": users, "warnings": warnings}))
