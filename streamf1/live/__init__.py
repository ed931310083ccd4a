"""The live monitor as a library: what `streamf1 monitor` is made of.

`watch` reads a `Kafka` or `Lines` source under some `Settings`, keeps checkpoints, and yields a
`Status` now and then. A `Server` shows the latest one. A `Monitor` is the state behind all this,
for a loop of your own.
"""

from streamf1._extras import require

require("confluent_kafka", "filelock", "msgspec", "prometheus_client", "rich", extra="live")

from streamf1.live.kafka import Kafka
from streamf1.live.lines import Lines
from streamf1.live.monitor import Monitor
from streamf1.live.server import Server
from streamf1.live.settings import Settings
from streamf1.live.status import Status
from streamf1.live.watching import watch

__all__ = ["Kafka", "Lines", "Monitor", "Server", "Settings", "Status", "watch"]
