"""`end_to_end/test_privacy.py` watches the commands. This is the way in that it can't reach."""

import pickle

from helpers import run

from tagsmith.encoders.clustered import _embed_batch

WORKER = """
import os, pickle, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
pickle.loads(bytes.fromhex(sys.argv[1]))
import onnxruntime
"""


def test_a_cluster_worker_has_telemetry_off_before_it_loads_onnx_runtime(tmp_path):
    assert run(tmp_path, "python", "-c", WORKER, pickle.dumps(_embed_batch).hex()).stdout == "1\n"
