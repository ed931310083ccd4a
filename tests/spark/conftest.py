import os
from pathlib import Path

import pyspark
import pytest
from broker import maven_jars
from local_spark import local_spark


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    pom, version = Path(__file__).with_name("connector.xml"), pyspark.__version__
    jars = maven_jars(pom, tmp_path_factory.mktemp("jars"), f"-Dspark.version={version}")
    # The limit fails any test in which the driver gets more than the result.
    settings = {"spark.jars": jars.replace(os.pathsep, ","), "spark.driver.maxResultSize": "2m"}
    with local_spark(**settings) as session:
        yield session
