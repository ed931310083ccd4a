"""A real Kafka broker on loopback, shared by the tests and the benchmarks."""

import os
import socket
import subprocess
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

PASSWORD = "correct-horse-battery"
SETTINGS = """
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://{address},SASL_PLAINTEXT://{sasl_address},CONTROLLER://{controller}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,\
CONTROLLER:PLAINTEXT
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_monitor="{password}";
log.dirs={data}
log.retention.ms=-1
auto.create.topics.enable=false
message.max.bytes=8000000
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.02)
    return value


def maven_jars(pom, folder, *options):
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    listing = Path(folder, "classpath")
    subprocess.check_call(["mvn", "-q", "-f", pom, goal, f"-Dmdep.outputFile={listing}", *options])
    return listing.read_text()


class Cluster:
    def __init__(self, address):
        self.address = address

    def admin(self):
        return AdminClient({"bootstrap.servers": self.address, "log_level": 0})

    def producer(self, **settings):
        limits = {"message.max.bytes": 8_000_000, "queue.buffering.max.messages": 0}
        common = {"bootstrap.servers": self.address, "enable.idempotence": True, "log_level": 0}
        return Producer(common | limits | settings)

    def topic(self, partitions=1):
        name, admin = f"streamf1-{uuid.uuid4().hex}", self.admin()
        admin.create_topics([NewTopic(name, partitions)])[name].result(60)
        wait_for(lambda: len(admin.list_topics(name, 10).topics[name].partitions) == partitions)
        return name

    def send(self, topic, values, partition=0):
        producer = self.producer()
        for value in values:
            producer.produce(topic, value, partition=partition)
        assert producer.flush(120) == 0

    def consumer(self, group):
        return Consumer({"bootstrap.servers": self.address, "group.id": group, "log_level": 0})

    def committed(self, group, topic):
        def ask():  # refused while the broker is setting its groups up
            with closing(self.consumer(group)) as consumer, suppress(KafkaException):
                return consumer.committed([TopicPartition(topic, 0)], 10)

        return wait_for(ask)[0].offset


class Broker(Cluster):
    """One node in KRaft mode. It needs Java 17 and Maven."""

    def __init__(self, folder):
        address, self.sasl_address, controller = (f"127.0.0.1:{free_port()}" for _ in range(3))
        super().__init__(address)
        self._log, self._settings = folder / "log", folder / "server.properties"
        fields = {"controller": controller, "password": PASSWORD, "data": folder / "data"}
        self._settings.write_text(SETTINGS.format(**vars(self), **fields))
        jars = maven_jars(Path(__file__).with_suffix(".xml"), folder)
        self._java = [
            "java",
            "-Xmx1g",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-cp",
            jars,
        ]
        formatting = ["format", "-t", "c3RyZWFtZjEtdGVzdGluZw", "-c", self._settings]
        subprocess.check_output([*self._java, "kafka.tools.StorageTool", *formatting])

    def start(self):
        with self._log.open("a") as log:
            command = [*self._java, "kafka.Kafka", self._settings]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_for(self._is_listening)
        self.admin().list_topics(timeout=60)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def _is_listening(self):
        assert self._process.poll() is None, self._log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", int(self.address.split(":")[1]))) == 0


@contextmanager
def own_broker():
    with TemporaryDirectory() as folder:
        broker = Broker(Path(folder))
        broker.start()
        try:
            broker.committed("any", broker.topic())  # the first use of a group sets groups up
            yield broker
        finally:
            broker.stop()


@contextmanager
def any_broker():
    """Use the broker that STREAMF1_KAFKA names, or else start one."""
    if address := os.environ.get("STREAMF1_KAFKA"):
        yield Cluster(address)
    else:
        with own_broker() as broker:
            yield broker
