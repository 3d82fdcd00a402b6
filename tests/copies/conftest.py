from tests.support.branch_fixtures import bench as bench
from tests.support.branch_fixtures import project as project
