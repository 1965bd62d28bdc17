import sys
from pathlib import Path

# So that the tests in the folders below find `models`. `.ci/run --full` names those folders.
sys.path.insert(0, str(Path(__file__).parent))
collect_ignore = ["with_mujoco", "with_ray"]
