from tests.engine.conftest import bench as bench
